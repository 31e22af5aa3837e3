#include <stdio.h>
#include <string.h>

char a[2002], b[2002], c[4002];
int n, m;

int common(const char *x, const char *y) {
    int length = 0;
    while (x[length] && x[length] == y[length]) length++;
    return length;
}

int greedy(int ties_to_first) {
    for (int i = 0, j = 0; i + j < n + m;) {
        int first = common(a + i, c + i + j), second = common(b + j, c + i + j);
        if (first == 0 && second == 0) return 0;
        if (first > second || (first == second && ties_to_first)) i++;
        else j++;
    }
    return 1;
}

int possible(void) { return greedy(0) || greedy(1); }

int main(void) {
    scanf("%s %s %s", a, b, c);
    n = strlen(a);
    m = strlen(b);
    puts(possible() ? "YES" : "NO");
    return 0;
}
