#include <stdio.h>

int n, k;
long long sum[400001];
int pieces[200001], last_cut[200001];

int possible(long long share) {
    for (int i = n, j = n; i >= 0; i--) {
        while (j > i && sum[j - 1] - sum[i] >= share) j--;
        int fits = sum[j] - sum[i] >= share;
        pieces[i] = fits ? pieces[j] + 1 : 0;
        last_cut[i] = fits ? last_cut[j] : i;
        if (pieces[i] + (sum[n + i] - sum[last_cut[i]] >= share) >= k) return 1;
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
