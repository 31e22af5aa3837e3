#include <stdio.h>

int main(void) {
    double a, b, c;
    scanf("%lf %lf %lf", &a, &b, &c);
    long long debt = a * 100 + 0.5, rate = b * 100 + 0.5, pay = c * 100 + 0.5, last = 0;
    int months = 0;
    if ((debt * rate + 5000) / 10000 >= pay) {
        printf("never\n");
        return 0;
    }
    while (debt > 0 && months < 360) {
        debt += (debt * rate + 5000) / 10000;
        last = debt < pay ? debt : pay;
        debt -= last;
        months++;
    }
    if (months == 360) printf("too long\n");
    else printf("%d %.2f\n", months, last / 100.0);
    return 0;
}
