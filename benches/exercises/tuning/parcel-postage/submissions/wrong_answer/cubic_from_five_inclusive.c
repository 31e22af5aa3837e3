#include <stdio.h>

int main(void) {
    int a, b, c, grams;
    scanf("%d %d %d %d", &a, &b, &c, &grams);
    int volume = a * b * c;
    int kg = (grams + 999) / 1000;
    if (volume >= 30000) {
        int cubic = (volume + 5999) / 6000;
        if (cubic > kg) kg = cubic;
    }
    int cents;
    if (kg <= 10)
        cents = 1200 + (kg - 1) * 350;
    else
        cents = 1200 + 9 * 350 + (kg - 10) * 275;
    if (a > 70 || b > 70 || c > 70 || a + b + c > 150) cents += 2000;
    printf("%d.%02d\n", cents / 100, cents % 100);
    return 0;
}
