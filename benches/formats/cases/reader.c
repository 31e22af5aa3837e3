#include <stdio.h>

int main(void) {
    int t, n, x, total = 0;
    if (scanf("%d", &t) != 1 || t < 1 || t > 100000) return 1;
    while (t--) {
        if (scanf("%d", &n) != 1 || n < 1 || n > 3000000 - total) return 1;
        total += n;
        while (n--) {
            if (scanf("%d", &x) != 1 || x < 1 || x > 1000000000) return 1;
        }
    }
    return 0;
}
