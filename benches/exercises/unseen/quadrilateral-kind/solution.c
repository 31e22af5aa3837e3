#include <stdio.h>

int main(void) {
    int x[4], y[4], dx[4], dy[4], s[4];
    for (int i = 0; i < 4; i++) scanf("%d %d", &x[i], &y[i]);
    for (int i = 0; i < 4; i++) {
        dx[i] = x[(i + 1) % 4] - x[i];
        dy[i] = y[(i + 1) % 4] - y[i];
        s[i] = dx[i] * dx[i] + dy[i] * dy[i];
    }
    int parallel = (dx[0] * dy[2] == dy[0] * dx[2]) + (dx[1] * dy[3] == dy[1] * dx[3]);
    int right = dx[0] * dx[1] + dy[0] * dy[1] == 0;
    if (parallel == 2 && right) puts(s[0] == s[1] ? "square" : "rectangle");
    else if (parallel == 2) puts(s[0] == s[1] ? "rhombus" : "parallelogram");
    else if (parallel == 1) puts("trapezoid");
    else if ((s[0] == s[1] && s[2] == s[3]) || (s[1] == s[2] && s[3] == s[0])) puts("kite");
    else puts("other");
    return 0;
}
