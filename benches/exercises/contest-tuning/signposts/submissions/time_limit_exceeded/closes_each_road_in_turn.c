#include <stdio.h>
#include <stdlib.h>

#define MOD 1000000007
typedef struct { int from, to; } Arc;
Arc arcs[200000];
long long sign[100001];
int ways[100001], last[100001], reached[100001];

int by_start(const void *p, const void *q) {
    long long x = sign[((const Arc *)p)->from], y = sign[((const Arc *)q)->from];
    return (x > y) - (x < y);
}

int main(void) {
    int n, m, k = 0;
    scanf("%d %d", &n, &m);
    for (int i = 1; i <= n; i++) scanf("%lld", &sign[i]);
    while (m--) {
        int u, v, length;
        scanf("%d %d %d", &u, &v, &length);
        if (sign[u] + length == sign[v]) arcs[k++] = (Arc){u, v};
        if (sign[v] + length == sign[u]) arcs[k++] = (Arc){v, u};
    }
    qsort(arcs, k, sizeof(Arc), by_start);
    ways[1] = 1;
    for (int i = 0; i < k; i++) ways[arcs[i].to] = (ways[arcs[i].to] + ways[arcs[i].from]) % MOD;
    for (int i = 0; i < k; i++) last[arcs[i].to] = i;

    int vital = 0;
    for (int v = n; v != 1; v = arcs[last[v]].from) {
        for (int u = 1; u <= n; u++) reached[u] = u == 1;
        for (int i = 0; i < k; i++)
            if (i != last[v] && reached[arcs[i].from]) reached[arcs[i].to] = 1;
        vital += !reached[n];
    }
    printf("%d %d\n", ways[n], vital);
    return 0;
}
