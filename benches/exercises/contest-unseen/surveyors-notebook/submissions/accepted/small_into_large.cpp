#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, q;
        scanf("%d %d", &n, &q);
        vector<int> group(n + 1);
        vector<ll> height(n + 1);
        vector<vector<int>> members(n + 1);
        for (int v = 1; v <= n; v++) group[v] = v, members[v] = {v};
        while (q--) {
            char kind;
            int a, b, d = 0;
            scanf(" %c %d %d", &kind, &a, &b);
            if (kind == '!') scanf("%d", &d);
            if (group[a] == group[b]) {
                if (kind == '?') printf("%lld\n", height[b] - height[a]);
                else puts(height[b] - height[a] == d ? "kept" : "struck");
            } else if (kind == '?') {
                puts("unknown");
            } else {
                puts("kept");
                if (members[group[a]].size() < members[group[b]].size()) swap(a, b), d = -d;
                ll shift = height[a] + d - height[b];
                for (int v : members[group[b]]) {
                    height[v] += shift;
                    group[v] = group[a];
                    members[group[a]].push_back(v);
                }
            }
        }
    }
}
