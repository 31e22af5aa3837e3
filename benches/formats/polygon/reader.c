#include <stdio.h>

#define FAR 1000000000000

static long long x[1000000], y[1000000];

int main(void) {
    int n, reversals = 0;
    if (scanf("%d", &n) != 1 || n < 3 || n > 1000000) return 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%lld %lld", &x[i], &y[i]) != 2) return 1;
        if (x[i] < -FAR || x[i] > FAR || y[i] < -FAR || y[i] > FAR) return 1;
    }
    for (int i = 0; i < n; i++) {
        int j = (i + 1) % n, k = (i + 2) % n;
        if ((__int128)(x[j] - x[i]) * (y[k] - y[i]) < (__int128)(y[j] - y[i]) * (x[k] - x[i])) return 1;
        reversals += (x[i] < x[j]) != (x[j] < x[k]);
    }
    if (reversals > 2) return 1;
    return 0;
}
