#include <stdio.h>

int zeller(int y, int m, int d) {
    if (m < 3) {
        m += 12;
        y--;
    }
    int k = y % 100, j = y / 100;
    return (d + 13 * (m + 1) / 5 + k + k / 4 + j / 4 - 2 * j) % 7;
}

int main(void) {
    int y1, m1, d1, y2, m2, d2, count = 0;
    scanf("%d %d %d %d %d %d", &y1, &m1, &d1, &y2, &m2, &d2);
    for (int y = y1; y <= y2; y++)
        for (int m = 1; m <= 12; m++) {
            if (y == y1 && m * 100 + 13 < m1 * 100 + d1) continue;
            if (y == y2 && m * 100 + 13 > m2 * 100 + d2) continue;
            if (zeller(y, m, 13) == 6) count++;
        }
    printf("%d\n", count);
    return 0;
}
