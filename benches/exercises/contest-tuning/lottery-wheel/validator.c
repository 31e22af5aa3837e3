#include <stdio.h>

int main(void) {
    long long p;
    scanf("%lld", &p);
    for (long long d = 2; d * d <= p; d++) {
        if (p % d == 0) {
            printf("%lld divides %lld\n", d, p);
            return 43;
        }
    }
    return 42;
}
