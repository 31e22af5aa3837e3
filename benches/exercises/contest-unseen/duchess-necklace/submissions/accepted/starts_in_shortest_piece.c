#include <stdio.h>

int n, k;
long long sum[400001];
int next[400002];

int possible(long long share) {
    int shortest = 0;
    for (int i = 0, j = 0; i <= 2 * n; i++) {
        while (j <= 2 * n && sum[j] - sum[i] < share) j++;
        next[i] = j;
        if (i < n && j - i < next[shortest] - shortest) shortest = i;
    }
    for (int i = shortest; i <= next[shortest]; i++) {
        int start = i % n, at = start;
        for (int piece = 0; piece < k && at <= start + n; piece++) at = next[at];
        if (at <= start + n) return 1;
    }
    return 0;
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
