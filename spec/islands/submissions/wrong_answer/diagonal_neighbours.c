// Mistake: cells that touch at a corner are joined. Fewest words: 4
#include <stdio.h>

char map[201][201];
int rows, columns;

void sink(int i, int j) {
    if (i < 0 || i >= rows || j < 0 || j >= columns || map[i][j] != '#') return;
    map[i][j] = '.';
    for (int di = -1; di <= 1; di++) {
        for (int dj = -1; dj <= 1; dj++) sink(i + di, j + dj);
    }
}

int main(void) {
    scanf("%d %d", &rows, &columns);
    for (int i = 0; i < rows; i++) scanf("%200s", map[i]);
    int islands = 0;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            if (map[i][j] == '#') {
                islands++;
                sink(i, j);
            }
        }
    }
    printf("%d\n", islands);
    return 0;
}
