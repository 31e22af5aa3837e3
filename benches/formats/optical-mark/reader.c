/* Validates optical-mark input; with -DSOLVE, solves it too. */
#include <stdio.h>

int main(void) {
    int n;
    while (scanf("%d", &n) == 1 && n != 0) {
        if (n < 1 || n > 255) return 1;
        while (n--) {
            int filled = 0, letter = 0;
            for (int box = 0; box < 5; box++) {
                int gray;
                if (scanf("%d", &gray) != 1 || gray < 0 || gray > 255) return 1;
                if (gray <= 127) filled++, letter = box;
            }
#ifdef SOLVE
            putchar(filled == 1 ? 'A' + letter : '*');
            putchar('\n');
#endif
        }
    }
    return n != 0;
}
