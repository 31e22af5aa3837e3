#include <stdio.h>

/* A parent, or at a root minus its rank. */
static int link[1000002];

static int root(int node) {
    while (link[node] > 0) {
        if (link[link[node]] > 0) link[node] = link[link[node]];
        node = link[node];
    }
    return node;
}

int main(void) {
    int n, a, b;
    if (scanf("%d", &n) != 1 || n < 1 || n > 1000001) return 1;
    for (int edge = 1; edge < n; edge++) {
        if (scanf("%d %d", &a, &b) != 2 || a < 1 || a > n || b < 1 || b > n) return 1;
        a = root(a), b = root(b);
        if (a == b) return 1;
        if (link[a] == link[b]) link[a]--;
        if (link[a] < link[b]) link[b] = a; else link[a] = b;
    }
    return 0;
}
