#include <stdio.h>
#include <string.h>

#define N 100001
typedef unsigned long long u64;
typedef struct { int first[N], next[2 * N], to[2 * N], degree[N], arcs; } Tree;
Tree a, b;
int n;

void add_arc(Tree *t, int u, int v) {
    t->to[++t->arcs] = v;
    t->next[t->arcs] = t->first[u];
    t->first[u] = t->arcs;
    t->degree[u]++;
}

void read_tree(Tree *t) {
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        add_arc(t, u, v);
        add_arc(t, v, u);
    }
}

u64 mix(u64 x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

u64 colour_a[N], colour_b[N], fresh[N];

u64 refine(Tree *t, u64 *colour) {
    u64 total = 0;
    for (int u = 1; u <= n; u++) {
        u64 sum = 3 * colour[u];
        for (int e = t->first[u]; e; e = t->next[e]) sum += mix(colour[t->to[e]]);
        total += fresh[u] = mix(sum);
    }
    memcpy(colour, fresh, (n + 1) * sizeof(u64));
    return total;
}

int main(void) {
    scanf("%d", &n);
    read_tree(&a);
    read_tree(&b);
    int same = 1;
    for (int round = 0; same && round < n; round++)
        same = refine(&a, colour_a) == refine(&b, colour_b);
    puts(same ? "YES" : "NO");
    return 0;
}
