#include <ctype.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[100], key[104];
    fgets(line, sizeof line, stdin);
    line[strcspn(line, "\n")] = '\0';
    char *last = strrchr(line, ' ');
    if (last && last != strchr(line, ' ') &&
        (!strcmp(last, " filho") || !strcmp(last, " neto") || !strcmp(last, " junior"))) {
        do last--;
        while (*last != ' ');
    }
    for (char *p = last ? last + 1 : line; *p; p++) putchar(toupper(*p));
    if (last) {
        *last = '\0';
        const char *comma = ",";
        for (char *w = strtok(line, " "); w; w = strtok(NULL, " ")) {
            sprintf(key, " %s ", w);
            if (strstr(" da de do das dos e ", key)) continue;
            printf("%s %c.", comma, toupper(*w));
            comma = "";
        }
    }
    putchar('\n');
    return 0;
}
