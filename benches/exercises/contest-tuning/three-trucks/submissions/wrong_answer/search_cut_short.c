#include <stdio.h>
#include <stdlib.h>

int n, total, weight[40];

int larger(int a, int b) { return a > b ? a : b; }
int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

int best, bound, budget = 5000000;

void search(int i, int a, int b, int c) {
    int heaviest = larger(a, larger(b, c));
    if (heaviest >= best || best == bound || --budget < 0) return;
    if (i == n) {
        best = heaviest;
        return;
    }
    if (a > b) { int t = a; a = b; b = t; }
    if (b > c) { int t = b; b = c; c = t; }
    if (a > b) { int t = a; a = b; b = t; }
    search(i + 1, a + weight[i], b, c);
    if (b != a) search(i + 1, a, b + weight[i], c);
    if (c != b) search(i + 1, a, b, c + weight[i]);
}

int solve(void) {
    best = total + 1;
    bound = larger(weight[0], (total + 2) / 3);
    search(0, 0, 0, 0);
    return best;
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
