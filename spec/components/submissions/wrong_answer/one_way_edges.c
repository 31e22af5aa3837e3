// Mistake: each edge is stored in one direction only. Fewest words: 5
#include <stdio.h>
#include <string.h>

int head[10001], seen[10001], next[500000], to[500000], edges;

void add_edge(int a, int b) {
    to[++edges] = b;
    next[edges] = head[a];
    head[a] = edges;
}

int visit(int v) {
    if (seen[v]) return 0;
    seen[v] = 1;
    int size = 1;
    for (int e = head[v]; e; e = next[e]) size += visit(to[e]);
    return size;
}

int main(void) {
    int t, n, m, a, b;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %d", &n, &m);
        memset(head, 0, sizeof head);
        memset(seen, 0, sizeof seen);
        while (m--) {
            scanf("%d %d", &a, &b);
            add_edge(a, b);
        }
        int count = 0, largest = 0;
        for (int v = 1; v <= n; v++) {
            int size = visit(v);
            if (size > 0) count++;
            if (size > largest) largest = size;
        }
        printf("%d %d\n", count, largest);
    }
}
