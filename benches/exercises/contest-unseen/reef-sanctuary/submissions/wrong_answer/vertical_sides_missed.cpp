#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
using ll = long long;

struct Point { ll x, y; };
int n, q;
Point p[100001];

ll cross(Point o, Point a, Point b) { return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x); }

vector<Point> lower, upper;

ll side(const vector<Point> &chain, Point b) {
    auto it = lower_bound(chain.begin() + 1, chain.end(), b.x, [](Point a, ll x) { return a.x < x; });
    return cross(it[-1], *it, b);
}

const char *locate(Point b) {
    if (b.x < lower[0].x || b.x > lower.back().x) return "free";
    ll below = side(lower, b), above = side(upper, b);
    if (below < 0 || above > 0) return "free";
    return below == 0 || above == 0 ? "warned" : "fined";
}

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &p[i].x, &p[i].y);
    for (int i = 0; i < n; i++) {
        Point before = p[(i + n - 1) % n], after = p[(i + 1) % n];
        if (before.x < p[i].x || p[i].x < after.x) lower.push_back(p[i]);
        if (before.x > p[i].x || p[i].x > after.x) upper.push_back(p[i]);
    }
    for (auto chain : {&lower, &upper}) sort(chain->begin(), chain->end(), [](Point a, Point b) { return a.x < b.x; });
    while (q--) {
        Point b;
        scanf("%lld %lld", &b.x, &b.y);
        puts(locate(b));
    }
}
