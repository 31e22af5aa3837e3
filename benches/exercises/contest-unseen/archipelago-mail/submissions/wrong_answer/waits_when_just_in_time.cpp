#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

struct Ferry { int from, to; ll first, period, duration; };
const ll INF = 1e18;

ll arrival(const Ferry &f, ll now) {
    if (now <= f.first) return f.first + f.duration;
    ll wait = f.period - (now - f.first) % f.period;
    return now + wait + f.duration;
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
    vector<bool> done(n + 1);
    priority_queue<pair<ll, int>> heap;
    heap.push({0, 1});
    while (!heap.empty()) {
        int u = heap.top().second;
        heap.pop();
        if (done[u]) continue;
        done[u] = true;
        for (auto &f : out[u]) {
            ll t = arrival(f, best[u]);
            if (t < best[f.to]) {
                best[f.to] = t;
                heap.push({-t, f.to});
            }
        }
    }
    printf("%lld\n", best[n] == INF ? -1 : best[n]);
}
