#include <stdio.h>
#include <string.h>

int main(void) {
    int q, l, r;
    char word[8];
    if (scanf("%d", &q) != 1 || q < 1 || q > 1500000) return 1;
    while (q--) {
        if (scanf("%7s", word) != 1) return 1;
        if (!strcmp(word, "add")) {
            if (scanf("%d", &l) != 1 || l < 0 || l > 1000000) return 1;
        } else if (!strcmp(word, "sum")) {
            if (scanf("%d %d", &l, &r) != 2 || l < 1 || r < l || r > 1000000) return 1;
        } else if (strcmp(word, "pop")) {
            return 1;
        }
    }
    return 0;
}
