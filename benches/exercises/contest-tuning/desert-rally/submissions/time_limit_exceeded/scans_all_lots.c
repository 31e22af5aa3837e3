#include <stdio.h>

int price[200000], left[200000], lots;

/* Takes up to `most` litres from the cheapest (sign 1) or dearest (sign -1) lot. */
int take(int sign, long long most, int *paid) {
    int best = 0;
    for (int i = 1; i < lots; i++)
        if (sign * price[i] < sign * price[best]) best = i;
    int amount = left[best] < most ? left[best] : most;
    *paid = price[best];
    left[best] -= amount;
    if (left[best] == 0) {
        lots--;
        price[best] = price[lots];
        left[best] = left[lots];
    }
    return amount;
}

int main(void) {
    int n, tank, need, paid;
    long long fuel = 0, cost = 0;
    scanf("%d %d", &n, &tank);
    while (n--) {
        scanf("%d %d %d", &price[lots], &left[lots], &need);
        fuel += left[lots++];
        while (fuel > tank) fuel -= take(-1, fuel - tank, &paid);
        if (fuel < need) {
            puts("-1");
            return 0;
        }
        fuel -= need;
        while (need > 0) {
            int amount = take(1, need, &paid);
            cost += (long long)amount * paid;
            need -= amount;
        }
    }
    printf("%lld\n", cost);
    return 0;
}
