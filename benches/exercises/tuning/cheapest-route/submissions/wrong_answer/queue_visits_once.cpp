#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

vector<pair<int, int>> roads[2001];
pair<long long, int> best[2001];
bool seen[2001];

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int a, b, w;
        scanf("%d %d %d", &a, &b, &w);
        roads[a].push_back({b, w});
        roads[b].push_back({a, w});
    }
    queue<int> pending;
    pending.push(1);
    seen[1] = true;
    while (!pending.empty()) {
        int u = pending.front();
        pending.pop();
        for (auto [v, w] : roads[u]) {
            pair<long long, int> offer = {best[u].first + w, best[u].second + 1};
            if (!seen[v] || offer < best[v])
                best[v] = offer;
            if (!seen[v]) {
                seen[v] = true;
                pending.push(v);
            }
        }
    }
    if (seen[n])
        printf("%lld %d\n", best[n].first, best[n].second);
    else
        puts("-1");
}
