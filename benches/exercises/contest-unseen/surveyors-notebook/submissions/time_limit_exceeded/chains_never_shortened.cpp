#include <cstdio>
using namespace std;
using ll = long long;

int parent[200001];
ll above[200001];

int find(int v, ll &height) {
    for (height = 0; parent[v] != v; v = parent[v]) height += above[v];
    return v;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, q;
        scanf("%d %d", &n, &q);
        for (int v = 1; v <= n; v++) parent[v] = v, above[v] = 0;
        while (q--) {
            char kind;
            int a, b, d;
            scanf(" %c %d %d", &kind, &a, &b);
            ll ha, hb;
            int ra = find(a, ha), rb = find(b, hb);
            ll known = hb - ha;
            if (kind == '?') {
                if (ra == rb) printf("%lld\n", known);
                else puts("unknown");
                continue;
            }
            scanf("%d", &d);
            puts(ra != rb || known == d ? "kept" : "struck");
            if (ra != rb) parent[rb] = ra, above[rb] = d - known;
        }
    }
}
