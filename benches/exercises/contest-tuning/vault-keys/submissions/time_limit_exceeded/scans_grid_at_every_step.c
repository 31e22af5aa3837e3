#include <stdio.h>

int rows, columns, dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
char map[200][202];

/* The keys held after stepping on the cell, or -1 if it cannot be entered. */
int enter(int r, int c, int keys) {
    if (r < 0 || r >= rows || c < 0 || c >= columns || map[r][c] == '#') return -1;
    char cell = map[r][c];
    if (cell >= 'A' && cell <= 'D' && !(keys >> (cell - 'A') & 1)) return -1;
    if (cell >= 'a' && cell <= 'd') keys |= 1 << (cell - 'a');
    return keys;
}

int visit[200][200][16];

int search(int start_r, int start_c) {
    visit[start_r][start_c][0] = 1;
    for (int time = 1, active = 1; active; time++) {
        active = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < columns; c++)
                for (int held = 0; held < 16; held++) {
                    if (visit[r][c][held] != time) continue;
                    if (map[r][c] == '$') return time - 1;
                    active = 1;
                    for (int d = 0; d < 4; d++) {
                        int y = r + dr[d], x = c + dc[d], keys = enter(y, x, held);
                        if (keys >= 0 && !visit[y][x][keys]) visit[y][x][keys] = time + 1;
                    }
                }
    }
    return -1;
}

int main(void) {
    scanf("%d %d", &rows, &columns);
    for (int r = 0; r < rows; r++) scanf("%s", map[r]);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            if (map[r][c] == '@') printf("%d\n", search(r, c));
    return 0;
}
