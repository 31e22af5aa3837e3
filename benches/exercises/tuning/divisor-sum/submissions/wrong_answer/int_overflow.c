#include <stdio.h>

int main(void) {
    int n, sum = 0;
    scanf("%d", &n);
    for (int d = 1; d * d <= n; d++) {
        if (n % d != 0)
            continue;
        if (d < n)
            sum += d;
        if (d > 1 && d * d != n)
            sum += n / d;
    }
    printf("%d %s\n", sum, sum == n ? "perfect" : sum > n ? "abundant" : "deficient");
    return 0;
}
