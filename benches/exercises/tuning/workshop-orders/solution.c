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
    int taken[2000];
    long long time = 0;
    for (int i = 0; i < n; i++) {
        taken[count++] = order[i].duration;
        time += order[i].duration;
        if (time > order[i].deadline) {
            int longest = 0;
            for (int j = 1; j < count; j++)
                if (taken[j] > taken[longest]) longest = j;
            time -= taken[longest];
            taken[longest] = taken[--count];
        }
    }
    printf("%d\n", count);
    return 0;
}
