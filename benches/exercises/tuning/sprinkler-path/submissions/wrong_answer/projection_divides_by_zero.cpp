#include <cmath>
#include <iostream>
using namespace std;

int main() {
    long double ax, ay, bx, by, x, y, r;
    int n, wet = 0;
    cin >> ax >> ay >> bx >> by >> n;
    long double dx = bx - ax, dy = by - ay;
    while (n--) {
        cin >> x >> y >> r;
        long double t = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy);
        if (t < 0) t = 0;
        if (t > 1) t = 1;
        if (hypotl(ax + t * dx - x, ay + t * dy - y) <= r + 1e-11) wet++;
    }
    cout << wet << "\n";
}
