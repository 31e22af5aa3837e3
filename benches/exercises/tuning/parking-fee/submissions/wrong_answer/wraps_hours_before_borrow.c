#include <stdio.h>

int main(void) {
    int h1, m1, h2, m2;
    scanf("%d:%d %d:%d", &h1, &m1, &h2, &m2);
    int hours = h2 - h1, minutes = m2 - m1;
    if (hours < 0)
        hours += 24;
    if (minutes < 0) {
        minutes += 60;
        hours--;
    }
    if (hours <= 0 && minutes <= 15) {
        printf("0\n");
        return 0;
    }
    if (minutes > 0)
        hours++;
    int fee = 5;
    for (int i = 2; i <= hours; i++)
        fee += 3;
    printf("%d\n", fee < 40 ? fee : 40);
    return 0;
}
