#include <stdio.h>

int main(void) {
    int p, q, rest[17];
    scanf("%d %d", &p, &q);
    rest[0] = p % q;
    for (int i = 1; i <= 16; i++) rest[i] = rest[i - 1] * 10 % q;
    int period = 0, r = rest[16];
    do {
        r = r * 10 % q;
        period++;
    } while (r != rest[16] && period <= q);
    r = rest[0];
    for (int i = 0; i < period; i++) r = r * 10 % q;
    int before = 0;
    for (; before < 16 && r != rest[before]; before++) r = r * 10 % q;
    printf("%d %d\n", before, rest[16] == 0 ? 0 : period);
    return 0;
}
