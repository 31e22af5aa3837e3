#include <stdio.h>
#include <string.h>

char a[2002], b[2002], c[4002];
int n, m;

int possible(void) {
    int states[2002] = {0}, next[2002], count = 1;
    for (int k = 0; k < n + m; k++) {
        int found = 0;
        for (int s = 0; s < count; s++) {
            int i = states[s];
            if (b[k - i] == c[k] && (found == 0 || next[found - 1] != i)) next[found++] = i;
            if (a[i] == c[k]) next[found++] = i + 1;
        }
        count = found < 100 ? found : 100;
        memcpy(states, next, count * sizeof(int));
    }
    return count > 0;
}

int main(void) {
    scanf("%s %s %s", a, b, c);
    n = strlen(a);
    m = strlen(b);
    puts(possible() ? "YES" : "NO");
    return 0;
}
