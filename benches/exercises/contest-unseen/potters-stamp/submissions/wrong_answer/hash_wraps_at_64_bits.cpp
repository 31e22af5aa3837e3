#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    string s;
    cin >> s;
    int n = s.size();
    vector<unsigned long long> prefix(n + 1), power(n + 1, 1);
    for (int i = 0; i < n; i++) prefix[i + 1] = prefix[i] * 131 + s[i], power[i + 1] = power[i] * 131;
    auto occurs = [&](int at, int len) { return prefix[at + len] - prefix[at] * power[len] == prefix[len]; };
    for (int len = 1, failed = 0; len <= n; len++) {
        if (!occurs(n - len, len) || len <= 2 * failed) continue;
        int covered = 0;
        for (int i = 0; i + len <= n && i <= covered; i++)
            if (occurs(i, len)) covered = i + len;
        if (covered == n) {
            cout << len << "\n";
            return 0;
        }
        failed = len;
    }
}
