#include <algorithm>
#include <cstdio>
#include <numeric>
using namespace std;
using ll = long long;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        ll time = 0, cycle = 1, latest = 0;
        bool possible = true;
        while (n--) {
            ll first, period;
            scanf("%lld %lld", &first, &period);
            latest = max(latest, first);
            if ((first - time) % gcd(cycle, period) != 0) possible = false;
            if (!possible) continue;
            while ((time - first) % period != 0) time += cycle;
            cycle = cycle / gcd(cycle, period) * period;
        }
        if (time < latest) time += (latest - time + cycle - 1) / cycle * cycle;
        if (possible) printf("%lld\n", time);
        else puts("never");
    }
}
