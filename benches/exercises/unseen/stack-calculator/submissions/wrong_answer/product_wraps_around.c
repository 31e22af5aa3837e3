#include <stdio.h>
#include <string.h>

int main(void) {
    int s[16], top = 0, n;
    char op[8];
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        int ok = 0, r = 0;
        scanf("%s", op);
        if (!strcmp(op, "PUSH")) {
            scanf("%d", &r);
            if (top < 16) { s[top++] = r; ok = 1; }
        } else if (!strcmp(op, "POP")) {
            if (top > 0) { top--; ok = 1; }
        } else if (!strcmp(op, "DUP")) {
            if (top > 0 && top < 16) { s[top] = s[top - 1]; top++; ok = 1; }
        } else if (top >= 2 && (op[0] != 'D' || s[top - 1] != 0)) {
            int a = s[top - 2], b = s[top - 1];
            switch (op[0]) {
            case 'A': r = a + b; break;
            case 'S': r = a - b; break;
            case 'M': r = a * b; break;
            case 'D': r = a / b; break;
            }
            if (r >= -1000000 && r <= 1000000) { s[--top - 1] = r; ok = 1; }
        }
        if (!ok) printf("error %d\n", i);
    }
    if (top == 0) puts("empty");
    for (int i = 0; i < top; i++) printf("%d%c", s[i], i == top - 1 ? '\n' : ' ');
    return 0;
}
