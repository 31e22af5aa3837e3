#include <cstdio>
#include <deque>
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
    deque<int> window;
    for (int i = low; i <= n; i++) {
        int j = i - low;
        if (best[j] >= 0) {
            while (!window.empty() && best[window.back()] < best[j]) window.pop_back();
            window.push_back(j);
        }
        while (!window.empty() && window.front() < i - high) window.pop_front();
        if (!window.empty()) best[i] = best[window.front()] + (total[i] > total[window.front()]);
    }
    printf("%d\n", best[n]);
}
