#include <stdio.h>

int main(void) {
    int n, x;
    if (scanf("%d", &n) != 1 || n < 1 || n > 5000000) return 1;
    while (n--)
        if (scanf("%d", &x) != 1 || x < -1000000000 || x > 1000000000) return 1;
    return 0;
}
