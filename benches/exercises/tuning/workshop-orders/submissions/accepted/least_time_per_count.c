#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int duration, deadline;
} Order;

Order order[2000];

int compare(const void *a, const void *b) {
    return ((const Order *)a)->deadline - ((const Order *)b)->deadline;
}

int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d %d", &order[i].duration, &order[i].deadline);
    qsort(order, n, sizeof(Order), compare);
    static long long least[2002];
    for (int i = 0; i < n; i++)
        for (int j = count; j >= 0; j--) {
            long long end = least[j] + order[i].duration;
            if (end > order[i].deadline) continue;
            if (j == count)
                least[++count] = end;
            else if (end < least[j + 1])
                least[j + 1] = end;
        }
    printf("%d\n", count);
    return 0;
}
