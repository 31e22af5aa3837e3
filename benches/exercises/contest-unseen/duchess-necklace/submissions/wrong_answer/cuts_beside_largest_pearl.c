#include <stdio.h>

int n, k;
long long sum[400001];

int works_from(int start, long long share) {
    int pieces = 0, cut = start;
    for (int i = start + 1; i <= start + n; i++)
        if (sum[i] - sum[cut] >= share) pieces++, cut = i;
    return pieces >= k;
}

int possible(long long share) {
    int top = 0;
    for (int i = 1; i < n; i++)
        if (sum[i + 1] - sum[i] > sum[top + 1] - sum[top]) top = i;
    return works_from(top, share) || works_from(top + 1, share);
}

int main(void) {
    scanf("%d %d", &n, &k);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &sum[i]);
        sum[i] += sum[i - 1];
    }
    for (int i = 1; i <= n; i++) sum[n + i] = sum[n] + sum[i];
    long long lo = 1, hi = sum[n] / k;
    while (lo < hi) {
        long long mid = (lo + hi + 1) / 2;
        if (possible(mid)) lo = mid;
        else hi = mid - 1;
    }
    printf("%lld\n", lo);
    return 0;
}
