#include <algorithm>
#include <iostream>
using namespace std;
using ll = long long;

int main() {
    ll ax, ay, bx, by, x, y, r;
    int n, wet = 0;
    cin >> ax >> ay >> bx >> by >> n;
    ll a = ay - by, b = bx - ax, c = ax * by - bx * ay;
    while (n--) {
        cin >> x >> y >> r;
        if (x + r < min(ax, bx) || x - r > max(ax, bx)) continue;
        if (y + r < min(ay, by) || y - r > max(ay, by)) continue;
        __int128 side = a * x + b * y + c;
        if (side * side <= (__int128)r * r * (a * a + b * b)) wet++;
    }
    cout << wet << "\n";
}
