#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

struct Spice { ll w, v; };

int main() {
    int n;
    ll c;
    scanf("%d %lld", &n, &c);
    vector<Spice> spices(n);
    for (auto &s : spices) scanf("%lld %lld", &s.w, &s.v);
    vector<ll> centres{c};
    while (centres.back() > 2000) centres.push_back(centres.back() / 2);
    ll base = 0;
    vector<ll> best(2601, -1);
    best[0] = 0;
    for (int load = 1; load <= 2600; load++)
        for (auto s : spices)
            if (s.w <= load && best[load - s.w] >= 0) best[load] = max(best[load], best[load - s.w] + s.v);
    for (int i = (int)centres.size() - 2; i >= 0; i--) {
        ll from = centres[i] - 600;
        vector<ll> next(1201, -1);
        for (ll load = from; load <= from + 1200; load++)
            for (ll a = load / 2 - 251; a <= load / 2; a++) {
                ll x = best[a - base], y = best[load - a - base];
                if (x >= 0 && y >= 0) next[load - from] = max(next[load - from], x + y);
            }
        best = next;
        base = from;
    }
    printf("%lld\n", best[c - base]);
}
