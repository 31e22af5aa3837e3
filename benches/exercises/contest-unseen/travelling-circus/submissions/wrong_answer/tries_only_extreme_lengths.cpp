#include <algorithm>
#include <cstdio>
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
    auto report = [&](int j, int i) {
        if (best[j] >= 0) best[i] = max(best[i], best[j] + (total[i] > total[j]));
    };
    for (int i = low; i <= n; i++) {
        int from = max(0, i - high), to = i - low;
        for (int d = 0; d < 100 && from + d <= to; d++) report(from + d, i), report(to - d, i);
    }
    printf("%d\n", best[n]);
}
