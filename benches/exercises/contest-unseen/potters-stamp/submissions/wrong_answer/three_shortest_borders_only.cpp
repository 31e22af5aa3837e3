#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    string s;
    cin >> s;
    int n = s.size();
    vector<int> z(n);
    for (int i = 1, l = 0, r = 0; i < n; i++) {
        if (i < r) z[i] = min(r - i, z[i - l]);
        while (i + z[i] < n && s[z[i]] == s[i + z[i]]) z[i]++;
        if (i + z[i] > r) l = i, r = i + z[i];
    }
    z[0] = n;
    for (int len = 1, failed = 0, tries = 0; len <= n && tries < 3; len++) {
        if (z[n - len] != len || len <= 2 * failed) continue;
        int covered = 0;
        for (int i = 0; i < n && i <= covered; i++)
            if (z[i] >= len) covered = i + len;
        if (covered == n) {
            cout << len << "\n";
            return 0;
        }
        failed = len;
        tries++;
    }
    cout << n << "\n";
}
