#include <stdio.h>

int main(void) {
    int side[3], grams, volume = 1, total = 0, longest = 0;
    for (int i = 0; i < 3; i++) {
        scanf("%d", &side[i]);
        volume *= side[i];
        total += side[i];
        if (side[i] > longest) longest = side[i];
    }
    scanf("%d", &grams);
    int cubic = volume / 6;
    if (cubic > 5000 && cubic > grams) grams = cubic;
    double price = 0;
    for (int kg = 1; grams > 0; kg++, grams -= 1000)
        price += kg == 1 ? 12.0 : kg <= 10 ? 3.5 : 2.75;
    if (longest > 70 || total > 150) price += 20;
    printf("%.2f\n", price);
    return 0;
}
