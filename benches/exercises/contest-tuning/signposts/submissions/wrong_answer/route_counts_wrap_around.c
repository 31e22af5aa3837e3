#include <stdio.h>
#include <stdlib.h>

#define MOD 1000000007
typedef struct { int from, to; } Arc;
Arc arcs[200000];
long long sign[100001];
int ways[100001];
unsigned long long ahead[100001], behind[100001];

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

    int vital = 0;
    ahead[1] = behind[n] = 1;
    for (int i = 0; i < k; i++) ahead[arcs[i].to] += ahead[arcs[i].from];
    for (int i = k - 1; i >= 0; i--) behind[arcs[i].from] += behind[arcs[i].to];
    for (int i = 0; i < k; i++)
        if (ahead[arcs[i].from] * behind[arcs[i].to] == ahead[n]) vital++;
    printf("%d %d\n", ways[n], vital);
    return 0;
}
