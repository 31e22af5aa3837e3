#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    vector<long long> t(2 * n);
    for (int i = 0; i < n; i++) cin >> t[n + i];
    for (int i = n - 1; i > 0; i--) t[i] = t[2 * i] + t[2 * i + 1];
    while (q--) {
        string word;
        int x, y;
        cin >> word >> x >> y;
        if (word == "set") {
            int i = n + x - 1;
            t[i] = y;
            for (i /= 2; i > 0; i /= 2) t[i] = t[2 * i] + t[2 * i + 1];
        } else {
            long long sum = 0;
            for (int l = n + x - 1, r = n + y; l < r; l /= 2, r /= 2) {
                if (l % 2) sum += t[l++];
                if (r % 2) sum += t[--r];
            }
            cout << sum << '\n';
        }
    }
}
