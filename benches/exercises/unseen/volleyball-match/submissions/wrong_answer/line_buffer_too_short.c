#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[256];
    int p[2] = {0, 0}, s[2] = {0, 0};
    fgets(line, sizeof line, stdin);
    for (int i = 0; line[i] == 'A' || line[i] == 'B'; i++) {
        int t = line[i] - 'A';
        int goal = s[0] + s[1] == 4 ? 15 : 25;
        p[t]++;
        if (p[t] >= goal && abs(p[0] - p[1]) >= 2) {
            printf("%d-%d\n", p[0], p[1]);
            p[0] = p[1] = 0;
            if (++s[t] == 3) {
                printf("%c wins\n", line[i]);
                return 0;
            }
        }
    }
    printf("playing %d-%d\n", p[0], p[1]);
    return 0;
}
