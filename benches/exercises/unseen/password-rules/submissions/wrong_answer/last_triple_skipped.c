#include <ctype.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char user[16], p[40], low[40];
    int n;
    scanf("%s %d", user, &n);
    while (n--) {
        scanf("%s", p);
        int len = strlen(p), l = 0, u = 0, d = 0, s = 0, repeat = 0, run = 0;
        for (int i = 0; i <= len; i++) low[i] = tolower(p[i]);
        for (int i = 0; i < len; i++) {
            if (islower(p[i])) l = 1;
            else if (isupper(p[i])) u = 1;
            else if (isdigit(p[i])) d = 1;
            else s = 1;
        }
        for (int i = 0; i < len - 3; i++) {
            if (p[i] == p[i + 1] && p[i] == p[i + 2]) repeat = 1;
            if (isalnum(p[i]) && isalnum(p[i + 2]) && low[i + 1] == low[i] + 1 && low[i + 2] == low[i] + 2) run = 1;
        }
        if (len < 8) puts("short");
        else if (l + u + d + s < 3) puts("plain");
        else if (repeat) puts("repeat");
        else if (run) puts("run");
        else if (strstr(low, user)) puts("name");
        else puts("ok");
    }
    return 0;
}
