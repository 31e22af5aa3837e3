#include <stdio.h>

int main(void) {
    int h1, m1, h2, m2, fee;
    scanf("%d:%d %d:%d", &h1, &m1, &h2, &m2);
    int stay = (h2 * 60 + m2) - (h1 * 60 + m1);
    if (stay < 0)
        stay += 24 * 60;
    if (stay <= 15)
        fee = 0;
    else if (stay <= 60)
        fee = 5;
    else
        fee = 5 + 3 * ((stay - 1) / 60);
    if (fee > 40)
        fee = 40;
    printf("%d\n", fee);
    return 0;
}
