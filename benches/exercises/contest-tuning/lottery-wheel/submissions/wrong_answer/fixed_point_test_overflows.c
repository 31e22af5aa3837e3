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

long long reduce(long long order, long long q) {
    while (order % q == 0 && power(a, order / q) == 1) order /= q;
    return order;
}

long long period(void) {
    if ((a * x + b) % p == x) return 1;
    if (a == 1) return p;
    long long order = p - 1, rest = p - 1;
    for (long long q = 2; q * q <= rest; q++) {
        if (rest % q) continue;
        while (rest % q == 0) rest /= q;
        order = reduce(order, q);
    }
    return rest > 1 ? reduce(order, rest) : order;
}

int main(void) {
    scanf("%lld %lld %lld %lld", &p, &a, &b, &x);
    printf("%lld\n", period());
    return 0;
}
