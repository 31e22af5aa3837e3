#include <stdio.h>
#include <stdlib.h>

int n, total, weight[40];

int larger(int a, int b) { return a > b ? a : b; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int truck[40], load[3];

int shift(int from, int to, int amount) {
    if (amount <= 0 || load[to] + amount >= load[from]) return 0;
    load[from] -= amount;
    load[to] += amount;
    return 1;
}

int improve(void) {
    for (int i = 0; i < n; i++) {
        int from = truck[i];
        for (int to = 0; to < 3; to++) {
            if (shift(from, to, weight[i])) {
                truck[i] = to;
                return 1;
            }
        }
        for (int j = 0; j < n; j++) {
            if (shift(from, truck[j], weight[i] - weight[j])) {
                truck[i] = truck[j];
                truck[j] = from;
                return 1;
            }
        }
    }
    return 0;
}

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
