#include <math.h>
#include <stdio.h>

#define N 1000
int n, spin[N], jammed;
long long x[N], y[N], r[N];
char touch[N][N];

int touches(int i, int j) {
    long long dx = x[i] - x[j], dy = y[i] - y[j], reach = r[i] + r[j];
    return fabs(hypot(dx, dy) - reach) < 1e-7;
}

void turn(int i, int direction) {
    spin[i] = direction;
    for (int j = 0; j < n; j++) {
        if (!touch[i][j]) continue;
        if (spin[j] == 0) turn(j, -direction);
        else if (spin[j] == direction) jammed = 1;
    }
}

int main(void) {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld %lld %lld", &x[i], &y[i], &r[i]);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) touch[i][j] = touch[j][i] = touches(i, j);
    turn(0, 1);
    int with = 0, against = 0;
    for (int i = 0; i < n; i++) {
        with += spin[i] == 1;
        against += spin[i] == -1;
    }
    if (jammed) puts("JAMMED");
    else printf("%d %d\n", with, against);
    return 0;
}
