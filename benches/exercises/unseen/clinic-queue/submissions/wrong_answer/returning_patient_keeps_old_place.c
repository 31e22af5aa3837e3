#include <stdio.h>

int queue[2][500], head[2], tail[2], waiting[1000];

int has(int q) {
    while (head[q] < tail[q] && !waiting[queue[q][head[q]]]) head[q]++;
    return head[q] < tail[q];
}

int main(void) {
    int n, p, age, streak = 0, total = 0;
    char op[10];
    scanf("%d", &n);
    while (n--) {
        scanf("%s", op);
        if (op[0] == 'A') {
            scanf("%d %d", &p, &age);
            int q = age >= 65 || age < 3;
            if (!waiting[p]) queue[q][tail[q]++] = p;
            waiting[p] = 1;
        } else if (op[0] == 'L') {
            scanf("%d", &p);
            waiting[p] = 0;
        } else if (!has(0) && !has(1)) {
            puts("nobody");
        } else {
            int q = has(1) && (streak < 2 || !has(0));
            streak = q ? streak + 1 : 0;
            p = queue[q][head[q]++];
            waiting[p] = 0;
            printf("%d\n", p);
        }
    }
    for (p = 1; p < 1000; p++) total += waiting[p];
    printf("waiting %d\n", total);
    return 0;
}
