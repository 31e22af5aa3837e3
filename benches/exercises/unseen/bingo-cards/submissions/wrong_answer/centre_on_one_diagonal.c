#include <stdio.h>

int card[10][5][5], rows[10][5], cols[10][5], d1[10], d2[10];

int main(void) {
    int k, n, m, ball;
    scanf("%d %d", &k, &n);
    for (int c = 0; c < k; c++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) scanf("%d", &card[c][i][j]);
    scanf("%d", &m);
    for (int t = 1; t <= m; t++) {
        int found = 0;
        scanf("%d", &ball);
        for (int c = 0; c < k; c++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) {
                    if (card[c][i][j] != ball) continue;
                    rows[c][i]++;
                    cols[c][j]++;
                    if (i == j) d1[c]++;
                    else if (i + j == n - 1) d2[c]++;
                    if (rows[c][i] == n || cols[c][j] == n || d1[c] == n || d2[c] == n) {
                        if (found++) printf(" %d", c + 1);
                        else printf("%d\n%d", t, c + 1);
                    }
                }
        if (found) {
            printf("\n");
            return 0;
        }
    }
    puts("nobody");
    return 0;
}
