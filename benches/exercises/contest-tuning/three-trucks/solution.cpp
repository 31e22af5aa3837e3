#include <algorithm>
#include <bitset>
#include <cstdio>
using namespace std;

// No load of a best plan is above total / 3 + 100.
const int LIMIT = 1440;
bitset<LIMIT> possible[LIMIT];

int main() {
    int n, total = 0;
    scanf("%d", &n);
    possible[0][0] = true;
    while (n--) {
        int weight;
        scanf("%d", &weight);
        total += weight;
        for (int a = min(total, LIMIT - 1); a >= 0; a--) {
            possible[a] |= possible[a] << weight;
            if (a >= weight) possible[a] |= possible[a - weight];
        }
    }
    int best = total;
    for (int a = 0; a < LIMIT && a <= total; a++)
        for (int b = 0; b <= a; b++)
            if (possible[a][b]) best = min(best, max(a, total - a - b));
    printf("%d\n", best);
}
