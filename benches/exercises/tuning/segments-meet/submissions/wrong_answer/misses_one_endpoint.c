#include <stdio.h>

typedef struct {
    long long x, y;
} Point;

int side(Point a, Point b, Point p) {
    long long cross = (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
    return (cross > 0) - (cross < 0);
}

int between(long long a, long long b, long long v) {
    return (a <= v && v <= b) || (b <= v && v <= a);
}

int lies_on(Point a, Point b, Point p) {
    return side(a, b, p) == 0 && between(a.x, b.x, p.x) && between(a.y, b.y, p.y);
}

int main(void) {
    Point a, b, c, d;
    scanf("%lld %lld %lld %lld", &a.x, &a.y, &b.x, &b.y);
    scanf("%lld %lld %lld %lld", &c.x, &c.y, &d.x, &d.y);
    int cross = side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
    int touch = lies_on(a, b, c) || lies_on(a, b, d) || lies_on(c, d, a);
    puts(cross || touch ? "YES" : "NO");
    return 0;
}
