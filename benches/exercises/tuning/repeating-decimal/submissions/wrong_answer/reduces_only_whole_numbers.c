#include <stdio.h>

int main(void) {
    int p, q, twos = 0, fives = 0, period = 0;
    scanf("%d %d", &p, &q);
    if (p % q == 0) q = 1;
    for (; q % 2 == 0; q /= 2) twos++;
    for (; q % 5 == 0; q /= 5) fives++;
    if (q > 1) {
        int rest = 1;
        do {
            rest = rest * 10 % q;
            period++;
        } while (rest != 1);
    }
    printf("%d %d\n", twos > fives ? twos : fives, period);
    return 0;
}
