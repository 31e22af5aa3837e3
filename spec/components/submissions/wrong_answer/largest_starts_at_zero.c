// Mistake: the largest size starts at 0 and only an edge raises it. Fewest words: 3
#include <stdio.h>

int parent[10001], size[10001];

int find(int v) {
    return parent[v] == v ? v : (parent[v] = find(parent[v]));
}

int main(void) {
    int t, n, m, a, b;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %d", &n, &m);
        for (int v = 1; v <= n; v++) {
            parent[v] = v;
            size[v] = 1;
        }
        int count = n, largest = 0;
        for (int i = 0; i < m; i++) {
            scanf("%d %d", &a, &b);
            int x = find(a), y = find(b);
            if (x == y) continue;
            parent[x] = y;
            size[y] += size[x];
            if (size[y] > largest) largest = size[y];
            count--;
        }
        printf("%d %d\n", count, largest);
    }
    return 0;
}
