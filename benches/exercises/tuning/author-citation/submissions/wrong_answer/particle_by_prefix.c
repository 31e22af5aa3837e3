#include <ctype.h>
#include <stdio.h>
#include <string.h>

int particle(const char *w) {
    const char *list[] = {"da", "de", "do", "das", "dos", "e"};
    for (int i = 0; i < 6; i++)
        if (strncmp(w, list[i], 2) == 0) return 1;
    return 0;
}

int suffix(const char *w) {
    return !strcmp(w, "filho") || !strcmp(w, "neto") || !strcmp(w, "junior");
}

int main(void) {
    char word[8][21];
    int n = 0;
    while (n < 8 && scanf("%20s", word[n]) == 1) n++;
    int start = n - 1;
    if (n >= 3 && suffix(word[n - 1])) start--;
    for (int i = start; i < n; i++) {
        if (i > start) putchar(' ');
        for (int j = 0; word[i][j]; j++) putchar(toupper(word[i][j]));
    }
    int initials = 0;
    for (int i = 0; i < start; i++) {
        if (particle(word[i])) continue;
        if (initials++ == 0) putchar(',');
        printf(" %c.", toupper(word[i][0]));
    }
    putchar('\n');
    return 0;
}
