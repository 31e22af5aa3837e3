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
    vector<vector<int>> before(n + 1);
    vector<int> waiting(n + 1), order;
    while (m--) {
        int a, b;
        scanf("%d %d", &a, &b);
        before[b].push_back(a);
        waiting[a]++;
    }
    while (true) {
        int last = 0;
        for (int v = 1; v <= n; v++)
            if (waiting[v] == 0 && due[v] > due[last]) last = v;
        if (last == 0) break;
        waiting[last] = -1;
        order.push_back(last);
        for (int u : before[last]) waiting[u]--;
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
