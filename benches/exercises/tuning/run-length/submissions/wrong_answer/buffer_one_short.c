#include <stdio.h>
#include <string.h>

int main(void) {
    char word[1000], packed[1000];
    fgets(word, sizeof word, stdin);
    word[strcspn(word, "\n")] = '\0';
    int n = strlen(word), size = 0;
    for (int i = 0; i < n;) {
        int run = 1;
        while (word[i + run] == word[i])
            run++;
        packed[size++] = word[i];
        if (run > 1)
            size += sprintf(packed + size, "%d", run);
        i += run;
    }
    packed[size] = '\0';
    puts(size < n ? packed : word);
    return 0;
}
