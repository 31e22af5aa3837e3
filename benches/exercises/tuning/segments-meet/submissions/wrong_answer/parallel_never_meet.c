#include <stdio.h>

int main(void) {
    long long ax, ay, bx, by, cx, cy, dx, dy;
    scanf("%lld %lld %lld %lld", &ax, &ay, &bx, &by);
    scanf("%lld %lld %lld %lld", &cx, &cy, &dx, &dy);
    long long det = (bx - ax) * (dy - cy) - (by - ay) * (dx - cx);
    if (det == 0) {
        puts("NO");
        return 0;
    }
    double t = (double)((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / det;
    double u = (double)((cx - ax) * (by - ay) - (cy - ay) * (bx - ax)) / det;
    puts(t >= 0 && t <= 1 && u >= 0 && u <= 1 ? "YES" : "NO");
    return 0;
}
