#include <stdio.h>
#include <string.h>

#define N 100001
int n, first[26], next[N], target[N], surplus[26];
int chain[N], length;
int used[N];

int walk(int letter) {
    int tried = 0;
    if (length == n) return 1;
    for (int word = first[letter]; word; word = next[word]) {
        if (used[word] || tried >> target[word] & 1) continue;
        tried |= 1 << target[word];
        used[word] = 1;
        chain[length++] = word;
        if (walk(target[word])) return 1;
        length--;
        used[word] = 0;
    }
    return 0;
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
    if (length < n) puts("IMPOSSIBLE");
    else
        for (int i = 0; i < n; i++) printf("%d%c", chain[i], i + 1 < n ? ' ' : '\n');
    return 0;
}
