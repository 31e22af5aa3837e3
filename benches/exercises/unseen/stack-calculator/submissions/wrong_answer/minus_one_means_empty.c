#include <stdio.h>
#include <stdlib.h>
#include <string.h>

long long data[16];
int size;

int push(long long x) {
    if (size == 16) return 0;
    data[size++] = x;
    return 1;
}

long long peek(int depth) { return depth < size ? data[size - 1 - depth] : -1; }

int run(char *op) {
    long long b = peek(0), a = peek(1), r;
    if (strcmp(op, "PUSH") == 0) {
        scanf("%lld", &r);
        return push(r);
    }
    if (b == -1) return 0;
    if (strcmp(op, "DUP") == 0) return push(b);
    if (strcmp(op, "POP") == 0) {
        size--;
        return 1;
    }
    if (a == -1 || (op[0] == 'D' && b == 0)) return 0;
    r = op[0] == 'A' ? a + b : op[0] == 'S' ? a - b : op[0] == 'M' ? a * b : a / b;
    if (llabs(r) > 1000000) return 0;
    size -= 2;
    return push(r);
}

int main(void) {
    int n;
    char op[8];
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%s", op);
        if (!run(op)) printf("error %d\n", i);
    }
    if (size == 0) printf("empty");
    for (int i = 0; i < size; i++) printf(i ? " %lld" : "%lld", data[i]);
    printf("\n");
    return 0;
}
