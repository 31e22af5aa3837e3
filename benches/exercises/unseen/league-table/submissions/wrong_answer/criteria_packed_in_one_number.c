#include <stdio.h>
#include <string.h>

char name[20][12];
int points[20], done[20];
long long score[20];

void add(char *team, int own, int other) {
    int i = 0;
    while (strcmp(name[i], team) != 0) i++;
    int p = own > other ? 3 : own == other;
    points[i] += p;
    score[i] += p * 1000000LL + (own > other) * 10000 + (own - other) * 100 + own;
}

int main(void) {
    int n, m, a, b, place = 0, last = -1;
    char h[12], v[12];
    scanf("%d %d", &n, &m);
    for (int i = 0; i < n; i++) scanf("%s", name[i]);
    while (m--) {
        scanf("%s %d %d %s", h, &a, &b, v);
        add(h, a, b);
        add(v, b, a);
    }
    for (int k = 1; k <= n; k++) {
        int best = -1;
        for (int i = 0; i < n; i++) {
            if (done[i]) continue;
            if (best < 0 || score[i] > score[best] || (score[i] == score[best] && strcmp(name[i], name[best]) < 0))
                best = i;
        }
        if (last < 0 || score[best] != score[last]) place = k;
        printf("%d %s %d\n", place, name[best], points[best]);
        done[best] = 1;
        last = best;
    }
    return 0;
}
