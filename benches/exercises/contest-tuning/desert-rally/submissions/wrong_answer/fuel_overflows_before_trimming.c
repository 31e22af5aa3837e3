#include <stdio.h>

#define N 200001
typedef struct { int item[N], size, sign; } Heap;
Heap cheap, dear;
int price[N], left[N];

int before(Heap *h, int a, int b) { return h->sign * price[a] < h->sign * price[b]; }

void push(Heap *h, int lot) {
    int i = ++h->size;
    for (; i > 1 && before(h, lot, h->item[i / 2]); i /= 2) h->item[i] = h->item[i / 2];
    h->item[i] = lot;
}

void pop(Heap *h) {
    int lot = h->item[h->size--], i = 1;
    for (int child = 2; child <= h->size; i = child, child *= 2) {
        if (child + 1 <= h->size && before(h, h->item[child + 1], h->item[child])) child++;
        if (!before(h, h->item[child], lot)) break;
        h->item[i] = h->item[child];
    }
    h->item[i] = lot;
}

/* Takes up to `most` litres from the first lot that still has some. */
int take(Heap *h, long long most) {
    while (left[h->item[1]] == 0) pop(h);
    int lot = h->item[1], amount = left[lot] < most ? left[lot] : most;
    left[lot] -= amount;
    return amount;
}

int main(void) {
    int n, tank;
    int fuel = 0;
    long long cost = 0;
    cheap.sign = 1;
    dear.sign = -1;
    scanf("%d %d", &n, &tank);
    for (int i = 1; i <= n; i++) {
        int need;
        scanf("%d %d %d", &price[i], &left[i], &need);
        push(&cheap, i);
        push(&dear, i);
        fuel += left[i];
        while (fuel > tank) fuel -= take(&dear, fuel - tank);
        if (fuel < need) {
            puts("-1");
            return 0;
        }
        fuel -= need;
        while (need > 0) {
            int amount = take(&cheap, need);
            cost += (long long)amount * price[cheap.item[1]];
            need -= amount;
        }
    }
    printf("%lld\n", cost);
    return 0;
}
