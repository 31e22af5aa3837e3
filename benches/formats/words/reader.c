#include <stdio.h>
#include <string.h>

int main(void) {
    int n, x;
    char word[17];
    if (scanf("%d", &n) != 1 || n < 1 || n > 1500000) return 1;
    while (n--) {
        if (scanf("%16s %d", word, &x) != 2 || strlen(word) > 15 || x < 0 || x > 1000000) return 1;
    }
    return 0;
}
