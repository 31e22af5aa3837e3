#include <stdio.h>

/* A parent, or at a root minus its rank. */
static int link[100001];

static int root(int node) {
    while (link[node] > 0) {
        if (link[link[node]] > 0) link[node] = link[link[node]];
        node = link[node];
    }
    return node;
}

static long long seen[1 << 21];

static int is_new(long long edge) {
    unsigned at = edge * 0x9E3779B97F4A7C15ull >> 43;
    for (; seen[at]; at = (at + 1) % (1 << 21)) {
        if (seen[at] == edge) return 0;
    }
    seen[at] = edge;
    return 1;
}

int main(void) {
    int n, m, a, b;
    if (scanf("%d %d", &n, &m) != 2 || n < 1 || n > 100000 || m < n - 1 || m > 1000000) return 1;
    int parts = n;
    while (m--) {
        if (scanf("%d %d", &a, &b) != 2 || a < 1 || a > n || b < 1 || b > n || a == b) return 1;
        if (!is_new(a < b ? (long long)a << 20 | b : (long long)b << 20 | a)) return 1;
        a = root(a), b = root(b);
        if (a == b) continue;
        parts--;
        if (link[a] == link[b]) link[a]--;
        if (link[a] < link[b]) link[b] = a; else link[a] = b;
    }
    if (parts != 1) return 1;
    return 0;
}
