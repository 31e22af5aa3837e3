#include <algorithm>
#include <cstdio>
#include <utility>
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
    vector<vector<pair<int, ll>>> adj(n + 1);
    for (int i = 0; i < n; i++) {
        adj[i].push_back({parent[i], w[i].toll});
        adj[parent[i]].push_back({i, w[i].toll});
    }
    auto farthest = [&](auto self, int v, int from) -> pair<ll, int> {
        pair<ll, int> best{0, v};
        for (auto [u, toll] : adj[v]) {
            if (u == from) continue;
            auto [cost, end] = self(self, u, v);
            best = max(best, {cost + toll, end});
        }
        return best;
    };
    printf("%lld\n", farthest(farthest, farthest(farthest, n, -1).second, -1).first);
}
