#include <stdio.h>
#include <string.h>

int stock[3], taken[21];

void take(int card, int amount) {
    if (taken[card] + amount > 400) {
        puts("LIMIT");
        return;
    }
    for (int a = amount / 50; a >= 0; a--) {
        int rest = amount - 50 * a;
        int b = rest / 20 < stock[1] ? rest / 20 : stock[1];
        int c = (rest - 20 * b) / 10;
        if (a <= stock[0] && c <= stock[2]) {
            stock[0] -= a;
            stock[1] -= b;
            stock[2] -= c;
            taken[card] += amount;
            printf("%d %d %d\n", a, b, c);
            return;
        }
    }
    puts("NO NOTES");
}

int main(void) {
    int n, x, y, z;
    char word[8];
    scanf("%d %d %d %d", &stock[0], &stock[1], &stock[2], &n);
    while (n--) {
        scanf("%7s", word);
        if (word[0] == 'T') {
            scanf("%d %d", &x, &y);
            take(x, y);
        } else if (word[0] == 'L') {
            scanf("%d %d %d", &x, &y, &z);
            stock[0] += x;
            stock[1] += y;
            stock[2] += z;
        } else {
            memset(taken, 0, sizeof taken);
        }
    }
    return 0;
}
