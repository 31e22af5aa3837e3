#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

struct Ferry { int from, to; ll first, period, duration; };
const ll INF = 1e18;

ll arrival(const Ferry &f, ll now) {
    if (now <= f.first) return f.first + f.duration;
    ll wait = (f.period - (now - f.first) % f.period) % f.period;
    return now + wait + f.duration;
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<Ferry> all(m);
    for (auto &f : all) scanf("%d %d %lld %lld %lld", &f.from, &f.to, &f.first, &f.period, &f.duration);
    vector<ll> best(n + 1, INF);
    best[1] = 0;
    for (int round = 0; round < 100; round++) {
        for (auto &f : all)
            if (best[f.from] < INF) best[f.to] = min(best[f.to], arrival(f, best[f.from]));
        reverse(all.begin(), all.end());
    }
    printf("%lld\n", best[n] == INF ? -1 : best[n]);
}
