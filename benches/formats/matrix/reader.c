#include <stdio.h>

int main(void) {
    int n, m, cell;
    if (scanf("%d %d", &n, &m) != 2 || n < 1 || n > 2000 || m < 1 || m > 2000) return 1;
    for (int left = n * m; left > 0; left--) {
        if (scanf("%d", &cell) != 1 || cell < 0 || cell > 99) return 1;
    }
    return 0;
}
