#include <algorithm>
#include <cstdio>
#include <numeric>
using namespace std;
using ll = long long;

ll euclid(ll a, ll b, ll &x, ll &y) {
    if (b == 0) return x = 1, y = 0, a;
    ll g = euclid(b, a % b, y, x);
    y -= a / b * x;
    return g;
}

ll tower() {
    int n;
    scanf("%d", &n);
    ll time = 0, cycle = 1, latest = 0;
    bool possible = true;
    while (n--) {
        ll first, period, x, y;
        scanf("%lld %lld", &first, &period);
        latest = max(latest, first);
        ll g = euclid(cycle, period, x, y), step = period / g;
        if ((first - time) % g != 0) possible = false;
        ll turns = (first - time) / g % step * x % step;
        time += (turns + step) % step * cycle;
        cycle = cycle * period / gcd(cycle, period);
    }
    if (!possible) return -1;
    if (time < latest) time += (latest - time + cycle - 1) / cycle * cycle;
    return time;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        ll time = tower();
        if (time < 0) puts("never");
        else printf("%lld\n", time);
    }
}
