#include <stdio.h>

int main(void) {
    char cell[64];
    int gain[64] = {0}, step[8] = {-9, -8, -7, -1, 1, 7, 8, 9};
    for (int i = 0; i < 64; i++) scanf(" %c", &cell[i]);
    for (int i = 0; i < 64; i++) {
        if (cell[i] != 'B') continue;
        for (int d = 0; d < 8; d++) {
            int p = i + step[d], run = 0;
            for (; p >= 0 && p < 64 && cell[p] == 'W'; p += step[d]) run++;
            if (p >= 0 && p < 64 && cell[p] == '.') gain[p] += run;
        }
    }
    int best = 0;
    for (int i = 1; i < 64; i++)
        if (gain[i] > gain[best]) best = i;
    if (gain[best] == 0)
        printf("pass\n");
    else
        printf("%d %d %d\n", best / 8 + 1, best % 8 + 1, gain[best]);
    return 0;
}
