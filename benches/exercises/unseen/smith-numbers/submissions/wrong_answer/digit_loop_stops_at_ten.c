#include <stdio.h>

int sum_digits(int n) {
    int s = 0;
    while (n > 10) {
        s += n % 10;
        n /= 10;
    }
    return s + n;
}

int sum_factors(int n, int *composite) {
    for (int d = 2; d <= n / d; d++)
        if (n % d == 0) {
            *composite = 1;
            return sum_digits(d) + sum_factors(n / d, composite);
        }
    return sum_digits(n);
}

int main(void) {
    int t;
    scanf("%d", &t);
    for (int i = 0; i < t; i++) {
        int n, composite = 0;
        scanf("%d", &n);
        int s = sum_factors(n, &composite);
        if (!composite && n > 1) printf("prime\n");
        else if (composite && s == sum_digits(n)) printf("smith\n");
        else printf("neither\n");
    }
    return 0;
}
