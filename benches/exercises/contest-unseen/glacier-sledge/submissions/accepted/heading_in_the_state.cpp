#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>
using namespace std;
using ll = long long;

const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};

int main() {
    int rows, columns, k, r1, c1, r2, c2;
    cin >> rows >> columns >> k >> r1 >> c1 >> r2 >> c2;
    r1--, c1--, r2--, c2--;
    vector<string> grid(rows);
    for (auto &row : grid) cin >> row;
    auto ice = [&](int r, int c) { return r >= 0 && r < rows && c >= 0 && c < columns && grid[r][c] == '.'; };
    // A cost is pushes * k + cells gone in the current push.
    vector<ll> best(4 * rows * columns, 1e18);
    priority_queue<pair<ll, int>> heap;
    auto offer = [&](int r, int c, int d, ll cost) {
        int state = 4 * (r * columns + c) + d;
        if (cost < best[state]) best[state] = cost, heap.push({-cost, state});
    };
    vector<bool> turned(rows * columns);
    offer(r1, c1, 0, 0);
    while (true) {
        ll cost = -heap.top().first;
        int state = heap.top().second, cell = state / 4, r = cell / columns, c = cell % columns;
        heap.pop();
        if (cost > best[state]) continue;
        ll pushes = (cost + k - 1) / k;
        if (r == r2 && c == c2) {
            cout << pushes << "\n";
            return 0;
        }
        for (int d = 0; d < 4; d++) {
            if (!ice(r + DR[d], c + DC[d])) continue;
            if (d == state % 4) offer(r + DR[d], c + DC[d], d, cost + 1);
            else if (!turned[cell]) offer(r + DR[d], c + DC[d], d, pushes * k + 1);
        }
        turned[cell] = true;
    }
}
