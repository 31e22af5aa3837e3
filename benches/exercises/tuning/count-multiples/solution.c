#include <stdio.h>

long long gcd(long long a, long long b) {
    return b == 0 ? a : gcd(b, a % b);
}

long long multiples(long long low, long long high, long long d) {
    return high / d - low / d + (low % d == 0);
}

int main(void) {
    long long low, high, a, b;
    scanf("%lld %lld %lld %lld", &low, &high, &a, &b);
    long long both = a / gcd(a, b) * b;
    printf("%lld\n", multiples(low, high, a) + multiples(low, high, b) - multiples(low, high, both));
    return 0;
}
