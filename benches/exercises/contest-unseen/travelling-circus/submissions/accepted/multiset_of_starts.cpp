#include <cstdio>
#include <set>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int n, low, high;
    scanf("%d %d %d", &n, &low, &high);
    vector<ll> total(n + 1);
    for (int i = 1; i <= n; i++) {
        int day;
        scanf("%d", &day);
        total[i] = total[i - 1] + day;
    }
    vector<int> best(n + 1, -1);
    best[0] = 0;
    multiset<pair<int, ll>> starts;
    for (int i = low; i <= n; i++) {
        int enters = i - low, leaves = i - high - 1;
        if (best[enters] >= 0) starts.insert({-best[enters], total[enters]});
        if (leaves >= 0 && best[leaves] >= 0) starts.erase(starts.find({-best[leaves], total[leaves]}));
        if (!starts.empty()) best[i] = -starts.begin()->first + (total[i] > starts.begin()->second);
    }
    printf("%d\n", best[n]);
}
