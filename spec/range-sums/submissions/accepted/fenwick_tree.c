#include <stdio.h>
#include <string.h>

long long a[100001], tree[100001];
int n, q;

void add(int i, long long v) {
    for (; i <= n; i += i & -i) tree[i] += v;
}

long long prefix(int i) {
    long long s = 0;
    for (; i > 0; i -= i & -i) s += tree[i];
    return s;
}

int main(void) {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &a[i]);
        add(i, a[i]);
    }
    while (q--) {
        char word[8];
        int x, y;
        scanf("%7s %d %d", word, &x, &y);
        if (strcmp(word, "set") == 0) {
            add(x, y - a[x]);
            a[x] = y;
        } else {
            printf("%lld\n", prefix(y) - prefix(x - 1));
        }
    }
    return 0;
}
