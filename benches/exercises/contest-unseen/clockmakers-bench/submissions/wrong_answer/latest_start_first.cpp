#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<ll> hours(n + 1), due(n + 1);
    for (int i = 1; i <= n; i++) scanf("%lld %lld", &hours[i], &due[i]);
    vector<vector<int>> next(n + 1);
    vector<int> waiting(n + 1), order;
    while (m--) {
        int a, b;
        scanf("%d %d", &a, &b);
        next[a].push_back(b);
        waiting[b]++;
    }
    for (int v = 1; v <= n; v++)
        if (waiting[v] == 0) order.push_back(v);
    for (int i = 0; i < (int)order.size(); i++)
        for (int u : next[order[i]])
            if (--waiting[u] == 0) order.push_back(u);
    for (int i = (int)order.size() - 1; i >= 0; i--)
        for (int u : next[order[i]]) due[order[i]] = min(due[order[i]], due[u] - hours[u]);
    sort(order.begin(), order.end(), [&](int a, int b) { return due[a] - hours[a] < due[b] - hours[b]; });
    bool fine = (int)order.size() == n;
    ll now = 0;
    for (int v : order) {
        now += hours[v];
        if (now > due[v]) fine = false;
    }
    if (!fine) puts("impossible");
    else for (int i = 0; i < (int)order.size(); i++) printf("%d%c", order[i], i + 1 < n ? ' ' : '\n');
}
