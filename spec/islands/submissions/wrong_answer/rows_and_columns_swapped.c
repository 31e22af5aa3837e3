// Mistake: the search for land swaps rows and columns. Fewest words: 3
#include <stdio.h>

char map[201][201];
int rows, columns;

void sink(int i, int j) {
    if (i < 0 || i >= rows || j < 0 || j >= columns || map[i][j] != '#') return;
    map[i][j] = '.';
    sink(i, j + 1);
    sink(i, j - 1);
    sink(i + 1, j);
    sink(i - 1, j);
}

int main(void) {
    scanf("%d %d", &rows, &columns);
    for (int i = 0; i < rows; i++) scanf("%200s", map[i]);
    int islands = 0;
    for (int i = 0; i < columns; i++) {
        for (int j = 0; j < rows; j++) {
            if (map[i][j] == '#') {
                islands++;
                sink(i, j);
            }
        }
    }
    printf("%d\n", islands);
    return 0;
}
