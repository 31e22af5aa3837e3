#include <iostream>
using namespace std;
using ll = long long;

int main() {
    ll ax, ay, bx, by;
    int n, wet = 0;
    cin >> ax >> ay >> bx >> by >> n;
    ll dx = bx - ax, dy = by - ay, length = dx * dx + dy * dy;
    while (n--) {
        ll x, y, r;
        cin >> x >> y >> r;
        ll px = x - ax, py = y - ay, dot = px * dx + py * dy;
        if (dot <= 0) {
            wet += px * px + py * py <= r * r;
        } else if (dot >= length) {
            wet += (x - bx) * (x - bx) + (y - by) * (y - by) <= r * r;
        } else {
            __int128 cross = px * dy - py * dx;
            wet += cross * cross < (__int128)r * r * length;
        }
    }
    cout << wet << "\n";
}
