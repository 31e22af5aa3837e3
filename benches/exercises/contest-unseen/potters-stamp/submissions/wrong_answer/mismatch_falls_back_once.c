#include <stdio.h>
#include <string.h>

char s[500002];
int border[500002], stamp[500002], reach[500002];

int main(void) {
    scanf("%s", s);
    int n = strlen(s);
    for (int i = 1, b = 0; i < n; i++) {
        if (b > 0 && s[i] != s[b]) b = border[b];
        if (s[i] != s[b]) b = 0;
        if (s[i] == s[b]) b++;
        border[i + 1] = b;
    }
    for (int i = 1; i <= n; i++) {
        int candidate = stamp[border[i]];
        stamp[i] = candidate > 0 && reach[candidate] >= i - candidate ? candidate : i;
        reach[stamp[i]] = i;
    }
    printf("%d\n", stamp[n]);
    return 0;
}
