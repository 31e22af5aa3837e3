n, m = map(int, input().split())
names = input().split()
results = {}
for _ in range(m):
    h, x, y, v = input().split()
    results[h, v] = (int(x), int(y))
table = []
for t in names:
    p = w = d = g = 0
    for (h, v), (a, b) in results.items():
        if t == v:
            a, b = b, a
        elif t != h:
            continue
        w += a > b
        p += 3 * (a > b) + (a == b)
        d += a - b
        g += a
    table.append(((-p, -w, -d, -g), t))
table.sort()
for key, t in table:
    print(1 + len([k for k, _ in table if k < key]), t, -key[0])
