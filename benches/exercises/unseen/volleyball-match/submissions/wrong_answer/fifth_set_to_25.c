#include <stdio.h>

int main(void) {
    int c, a = 0, b = 0, sa = 0, sb = 0;
    while (sa < 3 && sb < 3 && (c = getchar()) != '\n') {
        if (c == 'A') a++;
        else b++;
        if ((a >= 25 && a > b + 1) || (b >= 25 && b > a + 1)) {
            printf("%d-%d\n", a, b);
            if (a > b) sa++;
            else sb++;
            a = b = 0;
        }
    }
    if (sa == 3) puts("A wins");
    else if (sb == 3) puts("B wins");
    else printf("playing %d-%d\n", a, b);
    return 0;
}
