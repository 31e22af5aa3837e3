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
    long long time = 0;
    int last = 0;
    for (int i = 0; i < n; i++) {
        if (time + order[i].duration <= order[i].deadline) {
            last = order[i].duration;
            time += last;
            count++;
        } else if (order[i].duration < last) {
            time -= last - order[i].duration;
            last = order[i].duration;
        }
    }
    printf("%d\n", count);
    return 0;
}
