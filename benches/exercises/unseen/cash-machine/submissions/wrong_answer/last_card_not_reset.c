#include <stdio.h>
#include <string.h>
#define CARDS 20

int main(void) {
    int f, t, d, n, spent[CARDS + 1] = {0};
    char op[10];
    scanf("%d %d %d %d", &f, &t, &d, &n);
    for (int k = 0; k < n; k++) {
        scanf("%s", op);
        if (strcmp(op, "DAY") == 0) {
            for (int i = 0; i < CARDS; i++) spent[i] = 0;
        } else if (strcmp(op, "LOAD") == 0) {
            int a, b, c;
            scanf("%d %d %d", &a, &b, &c);
            f += a; t += b; d += c;
        } else {
            int card, v, x = -1, y = 0, z = 0;
            scanf("%d %d", &card, &v);
            for (int a = 0; a <= f; a++)
                for (int b = 0; b <= t && 50 * a + 20 * b <= v; b++) {
                    int c = (v - 50 * a - 20 * b) / 10;
                    if (c <= d) { x = a; y = b; z = c; }
                }
            if (spent[card] + v > 400) puts("LIMIT");
            else if (x < 0) puts("NO NOTES");
            else {
                printf("%d %d %d\n", x, y, z);
                f -= x; t -= y; d -= z;
                spent[card] += v;
            }
        }
    }
    return 0;
}
