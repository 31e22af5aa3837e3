#include <stdio.h>

char board[8][9];

int inside(int r, int c) {
    return r >= 0 && r < 8 && c >= 0 && c < 8;
}

int flips(int r, int c) {
    int total = 0;
    for (int dr = -1; dr <= 1; dr++)
        for (int dc = -1; dc <= 1; dc++) {
            int i = r + dr, j = c + dc, run = 0;
            while (inside(i, j) && board[i][j] == 'W') {
                i += dr;
                j += dc;
                run++;
            }
            if (inside(i, j) && board[i][j] == 'B') total += run;
        }
    return total;
}

int main(void) {
    for (int r = 0; r < 8; r++) scanf("%8s", board[r]);
    int best = 0, row = 0, column = 0;
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < 8; c++)
            if (board[r][c] == '.' && flips(r, c) > best) {
                best = flips(r, c);
                row = r;
                column = c;
            }
    if (best == 0)
        printf("pass\n");
    else
        printf("%d %d %d\n", row + 1, column + 1, best);
    return 0;
}
