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

int possible(void) {
    int low = 0, high = 0;
    for (int k = 0; k < n + m; k++) {
        int least = n + 1, most = -1;
        for (int i = low; i <= high; i++) {
            if (b[k - i] == c[k]) {
                if (i < least) least = i;
                if (i > most) most = i;
            }
            if (a[i] == c[k]) {
                if (i + 1 < least) least = i + 1;
                most = i + 1;
            }
        }
        low = least;
        high = most;
    }
    return low <= high && same_letters();
}

int main(void) {
    scanf("%s %s %s", a, b, c);
    n = strlen(a);
    m = strlen(b);
    puts(possible() ? "YES" : "NO");
    return 0;
}
