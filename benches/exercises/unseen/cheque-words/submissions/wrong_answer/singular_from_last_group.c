#include <stdio.h>

char *small[] = {"", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
                 "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"};
char *tens[] = {"", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"};

void group(int n) {
    if (n >= 100) printf("%s hundred %s", small[n / 100], n % 100 ? "and " : "");
    n %= 100;
    if (n >= 20 && n % 10) printf("%s-%s ", tens[n / 10], small[n % 10]);
    else if (n >= 20) printf("%s ", tens[n / 10]);
    else if (n > 0) printf("%s ", small[n]);
}

int main(void) {
    int n;
    scanf("%d", &n);
    if (n >= 1000000) {
        group(n / 1000000);
        printf("million ");
        n %= 1000000;
    }
    if (n >= 1000) {
        group(n / 1000);
        printf("thousand ");
        n %= 1000;
    }
    group(n);
    puts(n == 1 ? "euro" : "euros");
    return 0;
}
