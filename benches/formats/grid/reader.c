#include <stdio.h>
#include <string.h>

int main(void) {
    static char row[5002];
    int n, m;
    if (scanf("%d %d", &n, &m) != 2 || n < 1 || n > 5000 || m < 1 || m > 5000) return 1;
    while (n--)
        if (scanf("%5001s", row) != 1 || strspn(row, ".#") != (size_t)m || row[m] != '\0') return 1;
    return 0;
}
