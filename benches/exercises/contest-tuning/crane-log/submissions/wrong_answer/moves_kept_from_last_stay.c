#include <stdio.h>

int stacks, limit, n;
int pile[51][64], height[51];
int where[100001], weight[100001], since[100001], moves[100001];

int fits(int c, int s) {
    if (height[s] >= limit) return 0;
    return height[s] == 0 || weight[pile[s][height[s] - 1]] >= weight[c];
}

int on_top(int c) {
    int s = where[c];
    return s != 0 && pile[s][height[s] - 1] == c;
}

void place(int c, int s) {
    pile[s][height[s]++] = c;
    where[c] = s;
}

int main(void) {
    long long total = 0;
    scanf("%d %d %d", &stacks, &limit, &n);
    for (int day = 1; day <= n; day++) {
        char word[8];
        int c, s, legal;
        scanf("%s %d", word, &c);
        if (word[0] == 'I') {
            scanf("%d %d", &weight[c], &s);
            legal = where[c] == 0 && fits(c, s);
            if (legal) {
                place(c, s);
                since[c] = day;
            }
        } else if (word[0] == 'M') {
            scanf("%d", &s);
            legal = on_top(c) && where[c] != s && fits(c, s);
            if (legal) {
                height[where[c]]--;
                place(c, s);
                moves[c]++;
            }
        } else {
            legal = on_top(c);
            if (legal) {
                long long fee = (long long)weight[c] * (day - since[c]);
                total += moves[c] >= 3 ? fee / 2 : fee;
                height[where[c]]--;
                where[c] = 0;
            }
        }
        if (!legal) {
            printf("ERROR %d\n", day);
            return 0;
        }
    }
    printf("OK %lld\n", total);
    return 0;
}
