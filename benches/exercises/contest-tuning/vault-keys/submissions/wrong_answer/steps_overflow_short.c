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

typedef struct { unsigned short r, c, keys, steps; } State;
State queue[200 * 200 * 16 + 1];
char seen[200][200][16];

int search(int start_r, int start_c) {
    int tail = 0;
    queue[tail++] = (State){start_r, start_c, 0, 0};
    for (int head = 0; head < tail; head++) {
        State s = queue[head];
        if (map[s.r][s.c] == '$') return s.steps;
        for (int d = 0; d < 4; d++) {
            int r = s.r + dr[d], c = s.c + dc[d], keys = enter(r, c, s.keys);
            if (keys < 0 || seen[r][c][keys]) continue;
            seen[r][c][keys] = 1;
            queue[tail++] = (State){r, c, keys, s.steps + 1};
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
