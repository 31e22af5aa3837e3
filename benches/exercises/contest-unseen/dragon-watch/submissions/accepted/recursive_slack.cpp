#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int n, sheep[200001];
ll k;
vector<pair<int, int>> adj[200001];
int knights;

// Gives how far a knight's protection still reaches, and how far away one may still be posted.
pair<ll, ll> visit(int v, int parent) {
    ll reach = -1, slack = sheep[v] ? k : k + 1;
    for (auto [c, w] : adj[v]) {
        if (c == parent) continue;
        auto [r, s] = visit(c, v);
        if (s <= k && s < w) knights++, r = k;
        else if (s <= k) slack = min(slack, s - w);
        reach = max(reach, r - w);
    }
    if (reach >= k - slack) slack = k + 1;
    return {reach, slack};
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
    if (visit(1, 0).second <= k) knights++;
    printf("%d\n", knights);
}
