#include <stdio.h>
#include <string.h>

#define N 100001
int n, first[26], next[N], target[N], surplus[26];
int chain[N], length;
int left[26][26];

int exits(int letter) {
    int total = 0;
    for (int c = 0; c < 26; c++) total += left[letter][c];
    return total;
}

void walk(int letter) {
    static int head[26][26], link[N];
    for (int c = 0; c < 26; c++) {
        for (int word = first[c]; word; word = next[word]) {
            link[word] = head[c][target[word]];
            head[c][target[word]] = word;
            left[c][target[word]]++;
        }
    }
    while (exits(letter)) {
        int best = -1;
        for (int c = 0; c < 26; c++)
            if (left[letter][c] && (best < 0 || exits(c) > exits(best))) best = c;
        for (int c = 0; c < 26; c++)
            if (left[letter][c] && left[c][letter]) best = c;
        if (left[letter][letter]) best = letter;
        chain[length++] = head[letter][best];
        head[letter][best] = link[head[letter][best]];
        left[letter][best]--;
        letter = best;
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
    if (length < n) puts("IMPOSSIBLE");
    else
        for (int i = 0; i < n; i++) printf("%d%c", chain[i], i + 1 < n ? ' ' : '\n');
    return 0;
}
