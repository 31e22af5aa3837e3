#include <limits.h>
#include <stdio.h>

int a[40][40];

int main(void) {
    int n, m, k;
    scanf("%d %d %d", &n, &m, &k);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            scanf("%d", &a[i][j]);
    int best = INT_MIN, row = 0, column = 0;
    for (int c = 0; c + k <= m; c++)
        for (int r = 0; r + k <= n; r++) {
            int sum = 0;
            for (int i = 0; i < k; i++)
                for (int j = 0; j < k; j++)
                    sum += a[r + i][c + j];
            if (sum > best) {
                best = sum;
                row = r;
                column = c;
            }
        }
    printf("%d %d %d\n", best, row + 1, column + 1);
    return 0;
}
