#include <cstdio>
using namespace std;
using ll = long long;

struct Point { ll x, y; };
int n, q;
Point p[100001];

ll cross(Point o, Point a, Point b) { return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x); }

const char *locate(Point b) {
    ll first = cross(p[0], p[1], b), last = cross(p[n - 1], p[0], b);
    if (first < 0 || last < 0) return "free";
    if (last == 0) return "warned";
    int lo = 1, hi = n - 1;
    while (hi - lo > 1) {
        int mid = (lo + hi) / 2;
        if (cross(p[0], p[mid], b) >= 0) lo = mid;
        else hi = mid;
    }
    ll outer = cross(p[lo], p[hi], b);
    if (outer < 0) return "free";
    return outer == 0 || first == 0 || last == 0 ? "warned" : "fined";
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
