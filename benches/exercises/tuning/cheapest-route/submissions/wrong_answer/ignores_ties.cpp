#include <iostream>
#include <queue>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> roads(n + 1);
    while (m--) {
        int a, b, w;
        cin >> a >> b >> w;
        roads[a].push_back({b, w});
        roads[b].push_back({a, w});
    }
    vector<long long> cost(n + 1, INF);
    vector<int> hops(n + 1, 0);
    priority_queue<pair<long long, int>> pending;
    cost[1] = 0;
    pending.push({0, 1});
    while (!pending.empty()) {
        auto [negated, u] = pending.top();
        pending.pop();
        if (-negated > cost[u])
            continue;
        for (auto [v, w] : roads[u]) {
            if (cost[u] + w < cost[v]) {
                cost[v] = cost[u] + w;
                hops[v] = hops[u] + 1;
                pending.push({-cost[v], v});
            }
        }
    }
    if (cost[n] == INF)
        cout << -1 << "\n";
    else
        cout << cost[n] << " " << hops[n] << "\n";
}
