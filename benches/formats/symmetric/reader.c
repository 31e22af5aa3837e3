#include <stdio.h>

static int cell[2000][2000];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1 || n < 1 || n > 2000) return 1;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if (scanf("%d", &cell[i][j]) != 1 || cell[i][j] < 0 || cell[i][j] > 99) return 1;
            if (j < i && cell[i][j] != cell[j][i]) return 1;
        }
    }
    return 0;
}
