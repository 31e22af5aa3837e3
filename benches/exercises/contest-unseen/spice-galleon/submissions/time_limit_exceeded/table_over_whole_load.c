#include <stdio.h>

int main(void) {
    int n, c, w[100], v[100];
    long long best[512] = {0};
    scanf("%d %d", &n, &c);
    for (int i = 0; i < n; i++) scanf("%d %d", &w[i], &v[i]);
    for (int load = 1; load <= c; load++) {
        long long top = -1;
        for (int i = 0; i < n; i++) {
            if (w[i] > load) continue;
            long long rest = best[(load - w[i]) & 511];
            if (rest >= 0 && rest + v[i] > top) top = rest + v[i];
        }
        best[load & 511] = top;
    }
    printf("%lld\n", best[c & 511]);
    return 0;
}
