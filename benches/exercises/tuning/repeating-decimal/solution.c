#include <stdio.h>

int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
}

int main(void) {
    int p, q, twos = 0, fives = 0, period = 0;
    scanf("%d %d", &p, &q);
    q /= gcd(p, q);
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
