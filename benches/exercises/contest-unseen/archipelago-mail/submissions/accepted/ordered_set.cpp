#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

struct Ferry { int from, to; ll first, period, duration; };
const ll INF = 1e18;

ll arrival(const Ferry &f, ll now) {
    ll missed = (max(0LL, now - f.first) + f.period - 1) / f.period;
    return f.first + missed * f.period + f.duration;
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<Ferry>> out(n + 1);
    while (m--) {
        Ferry f;
        scanf("%d %d %lld %lld %lld", &f.from, &f.to, &f.first, &f.period, &f.duration);
        out[f.from].push_back(f);
    }
    vector<ll> best(n + 1, INF);
    best[1] = 0;
    set<pair<ll, int>> open{{0, 1}};
    while (!open.empty()) {
        auto [now, u] = *open.begin();
        open.erase(open.begin());
        for (auto &f : out[u]) {
            ll t = arrival(f, now);
            if (t >= best[f.to]) continue;
            open.erase({best[f.to], f.to});
            open.insert({best[f.to] = t, f.to});
        }
    }
    printf("%lld\n", best[n] == INF ? -1 : best[n]);
}
