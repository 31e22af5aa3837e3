#include <stdio.h>

int read_cents(void) {
    int whole, part;
    scanf("%d.%d", &whole, &part);
    return whole * 100 + part;
}

int main(void) {
    int debt = read_cents();
    int rate = read_cents();
    int payment = read_cents();
    for (int month = 1; month <= 360; month++) {
        int interest = (debt * rate + 5000) / 10000;
        if (month == 1 && interest >= payment) {
            puts("never");
            return 0;
        }
        debt += interest;
        if (debt <= payment) {
            printf("%d %d.%02d\n", month, debt / 100, debt % 100);
            return 0;
        }
        debt -= payment;
    }
    puts("too long");
    return 0;
}
