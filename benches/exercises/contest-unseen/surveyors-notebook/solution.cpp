#include <algorithm>
#include <cstdio>
using namespace std;
using ll = long long;

int parent[200001], peaks[200001];
ll above[200001];

int find(int v) {
    if (parent[v] == v) return v;
    int root = find(parent[v]);
    above[v] += above[parent[v]];
    return parent[v] = root;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, q;
        scanf("%d %d", &n, &q);
        for (int v = 1; v <= n; v++) parent[v] = v, peaks[v] = 1, above[v] = 0;
        while (q--) {
            char kind;
            int a, b, d;
            scanf(" %c %d %d", &kind, &a, &b);
            int ra = find(a), rb = find(b);
            ll known = above[b] - above[a];
            if (kind == '?') {
                if (ra == rb) printf("%lld\n", known);
                else puts("unknown");
                continue;
            }
            scanf("%d", &d);
            puts(ra != rb || known == d ? "kept" : "struck");
            if (ra == rb) continue;
            ll gap = d - known;
            if (peaks[ra] < peaks[rb]) swap(ra, rb), gap = -gap;
            parent[rb] = ra;
            above[rb] = gap;
            peaks[ra] += peaks[rb];
        }
    }
}
