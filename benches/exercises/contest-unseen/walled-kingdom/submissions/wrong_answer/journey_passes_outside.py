import sys

n = int(input())
walls = sorted((tuple(map(int, line.split())) for line in sys.stdin), key=lambda wall: wall[2])
deepest = [0] * (n + 1)
answer = 0
for i, (x, y, r, toll) in enumerate(walls):
    parent = n
    for j in range(i + 1, n):
        cx, cy, cr, _ = walls[j]
        if (x - cx) * (x - cx) + (y - cy) * (y - cy) < cr * cr:
            parent = j
            break
    cost = deepest[i] + toll
    if parent == n:
        answer = max(answer, deepest[parent] + cost)
    deepest[parent] = max(deepest[parent], cost)
print(answer)
