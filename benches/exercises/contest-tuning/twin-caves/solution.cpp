#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
using namespace std;

map<vector<int>, int> names;

// Peels the leaves layer by layer, and returns the names of the one or two centres.
vector<int> read_shape(int n) {
    vector<int> degree(n + 1), neighbours(n + 1), layer;
    vector<vector<int>> below(n + 1);
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        degree[u]++, degree[v]++;
        neighbours[u] ^= v, neighbours[v] ^= u;
    }
    auto name = [&](int u) {
        sort(below[u].begin(), below[u].end());
        return names.emplace(below[u], names.size()).first->second;
    };
    for (int u = 1; u <= n; u++)
        if (degree[u] == 1) layer.push_back(u);
    for (int left = n; left > 2;) {
        vector<int> next;
        for (int u : layer) {
            int parent = neighbours[u];
            neighbours[parent] ^= u;
            below[parent].push_back(name(u));
            if (--degree[parent] == 1) next.push_back(parent);
            left--;
        }
        layer = next;
    }
    for (int &u : layer) u = name(u);
    sort(layer.begin(), layer.end());
    return layer;
}

int main() {
    int n;
    scanf("%d", &n);
    vector<int> first = read_shape(n);
    puts(first == read_shape(n) ? "YES" : "NO");
}
