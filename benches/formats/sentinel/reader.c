#include <stdio.h>

int main(void) {
    int a, b;
    do {
        if (scanf("%d %d", &a, &b) != 2 || a < 0 || a > 1000000 || b < 0 || b > 1000000) return 1;
    } while (a || b);
    return 0;
}
