#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};

int main() {
    int rows, columns, k, r1, c1, r2, c2;
    cin >> rows >> columns >> k >> r1 >> c1 >> r2 >> c2;
    r1--, c1--, r2--, c2--;
    vector<string> grid(rows);
    for (auto &row : grid) cin >> row;
    auto ice = [&](int r, int c) { return r >= 0 && r < rows && c >= 0 && c < columns && grid[r][c] == '.'; };
    vector<vector<int>> walk(rows, vector<int>(columns, -1));
    vector<pair<int, int>> cells{{r1, c1}};
    walk[r1][c1] = 0;
    for (size_t i = 0; i < cells.size(); i++)
        for (int d = 0; d < 4; d++) {
            auto [r, c] = cells[i];
            int y = r + DR[d], x = c + DC[d];
            if (ice(y, x) && walk[y][x] < 0) walk[y][x] = walk[r][c] + 1, cells.push_back({y, x});
        }
    const int INF = 1e9;
    vector<vector<int>> pushes(rows, vector<int>(columns, INF));
    queue<pair<int, int>> open;
    pushes[r1][c1] = 0;
    open.push({r1, c1});
    while (!open.empty()) {
        auto [r, c] = open.front();
        open.pop();
        for (int d = 0; d < 4; d++)
            for (int i = 1; i <= k; i++) {
                int y = r + i * DR[d], x = c + i * DC[d];
                if (!ice(y, x) || walk[y][x] != walk[r][c] + i || pushes[y][x] <= pushes[r][c]) break;
                if (pushes[y][x] == INF) pushes[y][x] = pushes[r][c] + 1, open.push({y, x});
            }
    }
    cout << pushes[r2][c2] << "\n";
}
