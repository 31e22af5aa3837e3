#include <stdio.h>
#include <stdlib.h>

int n, total, weight[40];

int larger(int a, int b) { return a > b ? a : b; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int solve(void) {
    static char possible[4001] = {1};
    for (int i = 0; i < n; i++)
        for (int s = total; s >= weight[i]; s--) possible[s] |= possible[s - weight[i]];
    for (int a = larger(weight[0], (total + 2) / 3);; a++)
        for (int b = 0; possible[a] && b <= a && a + b <= total; b++)
            if (total - a - b <= a && possible[b] && possible[total - a - b]) return a;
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
