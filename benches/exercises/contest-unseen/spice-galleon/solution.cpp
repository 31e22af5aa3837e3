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
    stable_sort(spices.begin(), spices.end(), [](Spice a, Spice b) { return a.v * b.w > b.v * a.w; });
    ll bulk = max(0LL, c - 250000) / spices[0].w;
    c -= bulk * spices[0].w;
    vector<ll> best(c + 1, -1e18);
    best[0] = 0;
    for (auto s : spices)
        for (ll load = s.w; load <= c; load++) best[load] = max(best[load], best[load - s.w] + s.v);
    printf("%lld\n", best[c] < 0 ? -1 : best[c] + bulk * spices[0].v);
}
