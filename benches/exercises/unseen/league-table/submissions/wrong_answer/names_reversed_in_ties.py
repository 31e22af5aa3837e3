from typing import Any

n, m = map(int, input().split())
table: dict[str, list[Any]] = {t: [0, 0, 0, 0, t] for t in input().split()}
for _ in range(m):
    h, a, b, v = input().split()
    for t, x, y in ((h, int(a), int(b)), (v, int(b), int(a))):
        if x > y:
            table[t][0] += 3
            table[t][1] += 1
        if x == y:
            table[t][0] += 1
        table[t][2] += x - y
        table[t][3] += x
rows = sorted(table.values(), reverse=True)
keys = [r[:4] for r in rows]
for r in rows:
    print(keys.index(r[:4]) + 1, r[4], r[0])
