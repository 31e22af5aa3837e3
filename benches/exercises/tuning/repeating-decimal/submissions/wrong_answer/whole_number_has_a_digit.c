#include <stdio.h>

int seen[1000000];

int main(void) {
    int p, q, place = 0;
    scanf("%d %d", &p, &q);
    int rest = p % q;
    do {
        seen[rest] = ++place;
        rest = rest * 10 % q;
    } while (rest != 0 && !seen[rest]);
    if (rest == 0)
        printf("%d 0\n", place);
    else
        printf("%d %d\n", seen[rest] - 1, place - seen[rest] + 1);
    return 0;
}
