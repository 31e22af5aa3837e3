/* Writes 5 million random integers, with the same random numbers as gabarito (SplitMix64). */
#include <stdint.h>
#include <stdio.h>

static uint64_t next(void) {
    static uint64_t state;
    uint64_t mixed = state += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return mixed ^ mixed >> 31;
}

int main(void) {
    int n = 5000000;
    printf("%d\n", n);
    while (n--) printf("%d%c", (int)(next() % 2000000001) - 1000000000, n ? ' ' : '\n');
    return 0;
}
