#include <stdio.h>

long long p, a, b, x;

long long power(long long base, long long exponent) {
    long long result = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2) result = (__int128)result * base % p;
        base = (__int128)base * base % p;
    }
    return result;
}

long long period(void) {
    if (((__int128)a * x + b) % p == x) return 1;
    if (a == 1) return p;
    for (long long d = 1; 2 * d <= p - 1; d++)
        if ((p - 1) % d == 0 && power(a, d) == 1) return d;
    return p - 1;
}

int main(void) {
    scanf("%lld %lld %lld %lld", &p, &a, &b, &x);
    printf("%lld\n", period());
    return 0;
}
