#include <stdio.h>

int from[10000], to[10000], toll[10000];
/* The total toll times 2048, plus the number of roads; -1 if not reached. */
long long key[2001];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        scanf("%d %d %d", &from[i], &to[i], &toll[i]);
        from[m + i] = to[i];
        to[m + i] = from[i];
        toll[m + i] = toll[i];
    }
    for (int v = 2; v <= n; v++)
        key[v] = -1;
    for (int changed = 1; changed;) {
        changed = 0;
        for (int i = 0; i < 2 * m; i++) {
            long long offer = key[from[i]] + toll[i] * 2048LL + 1;
            if (key[from[i]] >= 0 && (key[to[i]] < 0 || offer < key[to[i]])) {
                key[to[i]] = offer;
                changed = 1;
            }
        }
    }
    if (key[n] < 0)
        puts("-1");
    else
        printf("%lld %lld\n", key[n] / 2048, key[n] % 2048);
    return 0;
}
