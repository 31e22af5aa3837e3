#include <stdio.h>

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

int size[N], centre[2], centres;

void find_centroids(Tree *t, int u, int parent) {
    int balanced = 1;
    size[u] = 1;
    for (int e = t->first[u]; e; e = t->next[e]) {
        int v = t->to[e];
        if (v == parent) continue;
        find_centroids(t, v, u);
        size[u] += size[v];
        if (2 * size[v] > n) balanced = 0;
    }
    if (balanced && 2 * size[u] >= n) centre[centres++] = u;
}

u64 shape(Tree *t, int u, int parent) {
    u64 sum = 0;
    for (int e = t->first[u]; e; e = t->next[e])
        if (t->to[e] != parent) sum += shape(t, t->to[e], u);
    return mix(sum);
}

u64 fingerprint(Tree *t) {
    centres = 0;
    find_centroids(t, 1, 0);
    return shape(t, centre[0], 0);
}

int main(void) {
    scanf("%d", &n);
    read_tree(&a);
    read_tree(&b);
    puts(fingerprint(&a) == fingerprint(&b) ? "YES" : "NO");
    return 0;
}
