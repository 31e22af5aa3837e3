#include <stdio.h>

int main(void) {
    int len[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int y1, m1, d1, y2, m2, d2, y = 1900, m = 1, d = 1, w = 0, inside = 0, count = 0;
    scanf("%d %d %d %d %d %d", &y1, &m1, &d1, &y2, &m2, &d2);
    while (y != y2 || m != m2 || d != d2) {
        if (y == y1 && m == m1 && d == d1) inside = 1;
        if (inside && d == 13 && w == 4) count++;
        len[2] = (y % 4 == 0 && y % 100 != 0) || y % 400 == 0 ? 29 : 28;
        w = (w + 1) % 7;
        if (++d > len[m]) {
            d = 1;
            if (++m > 12) {
                m = 1;
                y++;
            }
        }
    }
    printf("%d\n", count);
    return 0;
}
