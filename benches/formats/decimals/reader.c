#include <stdio.h>

int main(void) {
    int n;
    double x;
    if (scanf("%d", &n) != 1 || n < 1 || n > 1000000) return 1;
    for (n *= 3; n > 0; n--)
        if (scanf("%lf", &x) != 1 || x < -1000 || x > 1000) return 1;
    return 0;
}
