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
    for (int i = low; i <= n; i++)
        for (int j = max(0, i - high); j <= i - low; j++)
            if (best[j] >= 0) best[i] = max(best[i], best[j] + (total[i] > total[j]));
    printf("%d\n", best[n]);
}
