#include <stdio.h>

int main(void) {
    int n, a, b;
    if (scanf("%d", &n) != 1 || n < 1 || n > 1500000) return 1;
    while (n--) {
        if (scanf("%d %d", &a, &b) != 2 || a < 1 || b < a || b > 1000000 || a + b > 1500000) return 1;
    }
    return 0;
}
