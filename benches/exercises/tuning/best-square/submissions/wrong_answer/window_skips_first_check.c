#include <stdio.h>

int a[41][41];

int strip(int row, int column, int k) {
    int sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row + i][column];
    return sum;
}

int main(void) {
    int n, m, k, best = 0, row = 1, column = 1;
    scanf("%d %d %d", &n, &m, &k);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            scanf("%d", &a[i][j]);
    for (int r = 1; r <= n - k + 1; r++) {
        int window = 0;
        for (int c = 1; c <= k; c++)
            window += strip(r, c, k);
        if (r == 1)
            best = window;
        for (int c = 2; c <= m - k + 1; c++) {
            window += strip(r, c + k - 1, k) - strip(r, c - 1, k);
            if (window > best) {
                best = window;
                row = r;
                column = c;
            }
        }
    }
    printf("%d %d %d\n", best, row, column);
    return 0;
}
