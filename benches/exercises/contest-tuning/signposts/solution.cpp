#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<long long> sign(n + 1);
    for (int i = 1; i <= n; i++) scanf("%lld", &sign[i]);
    vector<vector<int>> before(n + 1);
    while (m--) {
        int u, v, length;
        scanf("%d %d %d", &u, &v, &length);
        if (sign[u] + length == sign[v]) before[v].push_back(u);
        if (sign[v] + length == sign[u]) before[u].push_back(v);
    }
    vector<int> order, ways(n + 1), waiting(n + 1);
    for (int v = 1; v <= n; v++) order.push_back(v);
    sort(order.begin(), order.end(), [&](int u, int v) { return sign[u] > sign[v]; });

    // Sweeps back from town n. A road is vital if it is ever the only one that crosses the sweep.
    int open = 0, vital = 0;
    ways[n] = 1;
    for (int v : order) {
        if (v != n && waiting[v] == 0) continue;
        open -= waiting[v];
        for (int u : before[v]) {
            ways[u] = (ways[u] + ways[v]) % 1000000007;
            waiting[u]++;
            open++;
        }
        if (open == 1) vital++;
    }
    printf("%d %d\n", ways[1], vital);
}
