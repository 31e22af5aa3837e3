#include <stdio.h>
#include <stdlib.h>

int n, total, weight[40];

int larger(int a, int b) { return a > b ? a : b; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int truck[40], load[3];

int rebalance(int a, int b) {
    int sum = load[a] + load[b], last[4001], half = sum / 2;
    for (int s = 1; s <= half; s++) last[s] = -1;
    last[0] = n;
    for (int i = 0; i < n; i++)
        if (truck[i] == a || truck[i] == b)
            for (int s = half; s >= weight[i]; s--)
                if (last[s] < 0 && last[s - weight[i]] >= 0) last[s] = i;
    while (last[half] < 0) half--;
    if (sum - half >= larger(load[a], load[b])) return 0;
    for (int i = 0; i < n; i++)
        if (truck[i] == a) truck[i] = b;
    for (int s = half; s > 0; s -= weight[last[s]]) truck[last[s]] = a;
    load[a] = half;
    load[b] = sum - half;
    return 1;
}

int improve(void) { return rebalance(0, 1) || rebalance(0, 2) || rebalance(1, 2); }

int solve(void) {
    for (int i = 0; i < n; i++) {
        for (int t = 1; t < 3; t++)
            if (load[t] < load[truck[i]]) truck[i] = t;
        load[truck[i]] += weight[i];
    }
    while (improve()) continue;
    return larger(load[0], larger(load[1], load[2]));
}

int main(void) {
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &weight[i]);
        total += weight[i];
    }
    qsort(weight, n, sizeof(int), descending);
    printf("%d\n", solve());
    return 0;
}
