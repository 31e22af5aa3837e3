#include <stdio.h>
#include <string.h>

char a[2002], b[2002], c[4002];
int n, m;

int same_letters(void) {
    int count[128] = {0};
    for (int i = 0; i < n; i++) count[(int)a[i]]++;
    for (int j = 0; j < m; j++) count[(int)b[j]]++;
    for (int k = 0; k < n + m; k++)
        if (--count[(int)c[k]] < 0) return 0;
    return 1;
}

int inside(const char *word) {
    for (int k = 0; c[k]; k++)
        if (*word == c[k]) word++;
    return *word == 0;
}

int possible(void) {
    if (c[0] != a[0] && c[0] != b[0]) return 0;
    if (c[n + m - 1] != a[n - 1] && c[n + m - 1] != b[m - 1]) return 0;
    return same_letters() && inside(a) && inside(b);
}

int main(void) {
    scanf("%s %s %s", a, b, c);
    n = strlen(a);
    m = strlen(b);
    puts(possible() ? "YES" : "NO");
    return 0;
}
