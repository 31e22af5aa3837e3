#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int n, sheep[200001];
ll k;
vector<pair<int, int>> adj[200001];
bool safe[200001];

void protect(int v, int from, ll left) {
    safe[v] = true;
    for (auto [c, w] : adj[v])
        if (c != from && w <= left) protect(c, v, left - w);
}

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
    vector<ll> depth(n + 1);
    for (int v : order) depth[v] = depth[parent[v]] + up[v];
    stable_sort(order.begin(), order.end(), [&](int a, int b) { return depth[a] > depth[b]; });
    int knights = 0;
    for (int v : order) {
        if (!sheep[v] || safe[v]) continue;
        int post = v;
        while (post != 1 && depth[v] - depth[parent[post]] <= k) post = parent[post];
        knights++;
        protect(post, 0, k);
    }
    printf("%d\n", knights);
}
