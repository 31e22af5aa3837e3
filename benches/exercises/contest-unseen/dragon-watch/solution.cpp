#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int n, sheep[200001];
ll k;
vector<pair<int, int>> adj[200001];

int main() {
    scanf("%d %lld", &n, &k);
    for (int v = 1; v <= n; v++) scanf("%d", &sheep[v]);
    for (int i = 1; i < n; i++) {
        int a, b, w;
        scanf("%d %d %d", &a, &b, &w);
        adj[a].push_back({b, w});
        adj[b].push_back({a, w});
    }
    vector<int> order{1}, parent(n + 1), up(n + 1);
    for (int i = 0; i < n; i++)
        for (auto [v, w] : adj[order[i]])
            if (v != parent[order[i]]) parent[v] = order[i], up[v] = w, order.push_back(v);
    const ll INF = 1e18;
    vector<ll> knight(n + 1, INF), exposed(n + 1, -INF);
    int knights = 0;
    for (int i = n - 1; i >= 0; i--) {
        int v = order[i], p = parent[v];
        if (sheep[v]) exposed[v] = max(exposed[v], 0LL);
        if (exposed[v] + knight[v] <= k) exposed[v] = -INF;
        if (exposed[v] >= 0 && (v == 1 || exposed[v] + up[v] > k)) {
            knights++;
            knight[v] = 0;
            exposed[v] = -INF;
        }
        knight[p] = min(knight[p], knight[v] + up[v]);
        if (exposed[v] >= 0) exposed[p] = max(exposed[p], exposed[v] + up[v]);
    }
    printf("%d\n", knights);
}
