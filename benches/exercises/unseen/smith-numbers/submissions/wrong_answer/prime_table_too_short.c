#include <stdio.h>
#define MAX 10000

int crossed[MAX];

int digits(int n) {
    int s = 0;
    for (; n > 0; n /= 10) s += n % 10;
    return s;
}

int main(void) {
    int t, n;
    for (int i = 2; i < MAX; i++)
        for (int j = 2 * i; j < MAX; j += i) crossed[j] = 1;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        int m = n, s = 0, k = 0;
        for (int p = 2; p < MAX; p++)
            while (!crossed[p] && m % p == 0) {
                m /= p;
                s += digits(p);
                k++;
            }
        if (m != 1) {
            s += digits(m);
            k++;
        }
        if (k == 1) puts("prime");
        else if (s == digits(n)) puts("smith");
        else puts("neither");
    }
    return 0;
}
