#include <stdio.h>

int line[2][500], size[2];

int find(int q, int p) {
    for (int i = 0; i < size[q]; i++)
        if (line[q][i] == p) return i;
    return -1;
}

int main(void) {
    int n, p, age, run = 0;
    char op[10];
    scanf("%d", &n);
    while (n--) {
        scanf("%s", op);
        if (op[0] == 'A') {
            scanf("%d %d", &p, &age);
            int q = age < 3 || age >= 65;
            if (find(0, p) < 0 && find(1, p) < 0) line[q][size[q]++] = p;
        } else if (op[0] == 'L') {
            scanf("%d", &p);
            for (int q = 0; q < 2; q++) {
                int i = find(q, p);
                if (i >= 0) line[q][i] = line[q][--size[q]];
            }
        } else if (size[0] + size[1] == 0) {
            puts("nobody");
        } else {
            int q = size[0] == 0 || (size[1] > 0 && run < 2);
            run = q ? run + 1 : 0;
            printf("%d\n", line[q][0]);
            size[q]--;
            for (int i = 0; i < size[q]; i++) line[q][i] = line[q][i + 1];
        }
    }
    printf("waiting %d\n", size[0] + size[1]);
    return 0;
}
