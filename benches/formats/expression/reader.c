#include <stdio.h>

static int next;

static int sum(int depth) {
    do {
        int x;
        if (scanf("%d", &x) == 1) {
            if (x < 0 || x > 999) return 0;
        } else if (getchar() != '(' || depth == 100 || !sum(depth + 1) || next != ')') {
            return 0;
        }
        next = getchar();
    } while (next == '+' || next == '-');
    return 1;
}

int main(void) {
    if (!sum(0) || next != '\n') return 1;
    return 0;
}
