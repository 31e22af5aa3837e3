#include <cstdio>
using namespace std;
using ll = long long;

struct Point { ll x, y; };
int n, q;
Point p[100001];

ll cross(Point o, Point a, Point b) { return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x); }

const char *locate(Point b) {
    bool touches = false;
    for (int i = 0; i < n; i++) {
        ll turn = cross(p[i], p[(i + 1) % n], b);
        if (turn < 0) return "free";
        if (turn == 0) touches = true;
    }
    return touches ? "warned" : "fined";
}

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &p[i].x, &p[i].y);
    while (q--) {
        Point b;
        scanf("%lld %lld", &b.x, &b.y);
        puts(locate(b));
    }
}
