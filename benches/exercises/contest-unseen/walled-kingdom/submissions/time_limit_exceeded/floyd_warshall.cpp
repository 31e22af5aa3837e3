#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

struct Wall { ll x, y, r, toll; };

ll apart(Wall a, Wall b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }
bool inside(Wall a, Wall b) { return a.r < b.r && apart(a, b) < (b.r - a.r) * (b.r - a.r); }

int main() {
    int n;
    scanf("%d", &n);
    vector<Wall> w(n);
    for (auto &a : w) scanf("%lld %lld %lld %lld", &a.x, &a.y, &a.r, &a.toll);
    vector<int> parent(n, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (inside(w[i], w[j]) && (parent[i] == n || w[j].r < w[parent[i]].r)) parent[i] = j;
    vector<vector<ll>> cost(n + 1, vector<ll>(n + 1, 1e18));
    for (int i = 0; i <= n; i++) cost[i][i] = 0;
    for (int i = 0; i < n; i++) cost[i][parent[i]] = cost[parent[i]][i] = w[i].toll;
    for (int k = 0; k <= n; k++)
        for (int j = 0; j <= n; j++)
            for (int i = 0; i <= n; i++) cost[i][j] = min(cost[i][j], cost[i][k] + cost[k][j]);
    ll answer = 0;
    for (auto &row : cost) answer = max(answer, *max_element(row.begin(), row.end()));
    printf("%lld\n", answer);
}
