#include <algorithm>
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<ll> hours(n + 1), due(n + 1);
    for (int i = 1; i <= n; i++) scanf("%lld %lld", &hours[i], &due[i]);
    vector<vector<int>> before(n + 1);
    vector<int> waiting(n + 1), order;
    while (m--) {
        int a, b;
        scanf("%d %d", &a, &b);
        before[b].push_back(a);
        waiting[a]++;
    }
    priority_queue<pair<ll, int>> ready;
    for (int v = 1; v <= n; v++)
        if (waiting[v] == 0) ready.push({due[v], v});
    while (!ready.empty()) {
        int v = ready.top().second;
        ready.pop();
        order.push_back(v);
        for (int u : before[v])
            if (--waiting[u] == 0) ready.push({due[u], u});
    }
    reverse(order.begin(), order.end());
    bool fine = (int)order.size() == n;
    ll now = 0;
    for (int v : order) {
        now += hours[v];
        if (now > due[v]) fine = false;
    }
    if (!fine) puts("impossible");
    else for (int i = 0; i < (int)order.size(); i++) printf("%d%c", order[i], i + 1 < n ? ' ' : '\n');
}
