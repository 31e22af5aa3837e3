#include <stdio.h>

int digit_sum(int x) { return x == 0 ? 0 : x % 10 + digit_sum(x / 10); }

int main(void) {
    int t, x;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &x);
        int rest = x, factors = 0, sum = 0;
        for (int p = 2; p * p <= rest; p++)
            for (; rest % p == 0; rest /= p) {
                factors++;
                sum += digit_sum(p);
            }
        if (rest > 1) {
            factors++;
            sum += digit_sum(rest);
        }
        puts(factors == 1 ? "prime" : sum == digit_sum(x) ? "smith" : "neither");
    }
    return 0;
}
