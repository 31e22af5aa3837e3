#include <stdio.h>
#include <string.h>

#define N 100001
int n, first[26], next[N], target[N], surplus[26];
int chain[N], length;

void walk(int letter) {
    while (first[letter]) {
        int word = first[letter];
        first[letter] = next[word];
        walk(target[word]);
        chain[n - ++length] = word;
    }
}

int main(void) {
    int start = 0, imbalance = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        char text[16];
        scanf("%s", text);
        start = text[0] - 'a';
        target[i] = text[strlen(text) - 1] - 'a';
        next[i] = first[start];
        first[start] = i;
        surplus[start]++;
        surplus[target[i]]--;
    }
    for (int c = 0; c < 26; c++) {
        if (surplus[c] > 0) {
            imbalance += surplus[c];
            start = c;
        }
    }
    if (imbalance <= 1) walk(start);
    if (imbalance > 1) puts("IMPOSSIBLE");
    else
        for (int i = 0; i < n; i++) printf("%d%c", chain[i], i + 1 < n ? ' ' : '\n');
    return 0;
}
