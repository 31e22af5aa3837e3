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

int match(int i, int j) {
    if (i + j == n + m) return 1;
    return (a[i] == c[i + j] && match(i + 1, j)) || (b[j] == c[i + j] && match(i, j + 1));
}

int possible(void) { return same_letters() && match(0, 0); }

int main(void) {
    scanf("%s %s %s", a, b, c);
    n = strlen(a);
    m = strlen(b);
    puts(possible() ? "YES" : "NO");
    return 0;
}
