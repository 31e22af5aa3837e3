#include <stdio.h>

long long terms(long long low, long long high, long long step) {
    long long first = (low + step - 1) / step * step;
    if (step > high && low > 0)
        return 0;
    return (high - first) / step + 1;
}

int main(void) {
    long long low, high, a, b;
    scanf("%lld %lld %lld %lld", &low, &high, &a, &b);
    long long x = a, y = b;
    while (y > 0) {
        long long rest = x % y;
        x = y;
        y = rest;
    }
    printf("%lld\n", terms(low, high, a) + terms(low, high, b) - terms(low, high, a * b / x));
    return 0;
}
