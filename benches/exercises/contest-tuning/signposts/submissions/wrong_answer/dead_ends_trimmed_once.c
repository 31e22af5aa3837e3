#include <stdio.h>
#include <stdlib.h>

#define MOD 1000000007
typedef struct { int from, to; } Arc;
Arc arcs[200000];
long long sign[100001];
int ways[100001], useful[100001];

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

    useful[n] = 1;
    for (int i = k - 1; i >= 0; i--)
        if (sign[arcs[i].to] <= sign[n]) useful[arcs[i].from] = 1;
    int kept = 0, vital = 0;
    for (int i = 0; i < k; i++)
        if (useful[arcs[i].to]) arcs[kept++] = arcs[i];
    long long reach = 0;
    for (int i = 0; i < kept; i++) {
        long long start = sign[arcs[i].from], end = sign[arcs[i].to];
        if (reach <= start && (i + 1 == kept || sign[arcs[i + 1].from] >= end)) vital++;
        if (end > reach) reach = end;
    }
    printf("%d %d\n", ways[n], vital);
    return 0;
}
