#include <stdio.h>
#include <string.h>

static char seen[1024][17];

int main(void) {
    int n, distinct = 0;
    char name[17];
    if (scanf("%d", &n) != 1 || n < 1 || n > 1500000) return 1;
    while (n--) {
        if (scanf("%16s", name) != 1 || strlen(name) > 15) return 1;
        unsigned at = 0;
        for (char *letter = name; *letter; letter++) at = at * 31 + *letter;
        for (at %= 1024; *seen[at] && strcmp(seen[at], name);) at = (at + 1) % 1024;
        if (*seen[at]) continue;
        strcpy(seen[at], name);
        if (++distinct > 250) return 1;
    }
    return 0;
}
