from collections import deque
from itertools import accumulate

n, low, high = map(int, input().split())
total = [0, *accumulate(map(int, input().split()))]
best = [0] + [-1] * n
window: deque[tuple[tuple[int, int], int]] = deque()
for i in range(low, n + 1):
    j = i - low
    if best[j] >= 0:
        key = (best[j], -total[j])
        while window and window[-1][0] <= key:
            window.pop()
        window.append((key, j))
    while window and window[0][1] < i - high:
        window.popleft()
    if window:
        j = window[0][1]
        best[i] = best[j] + (total[i] > total[j])
print(best[n])
