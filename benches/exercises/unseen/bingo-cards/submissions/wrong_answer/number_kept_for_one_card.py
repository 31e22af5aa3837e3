k, n = map(int, input().split())
where = {}
for c in range(1, k + 1):
    for i in range(n):
        for j, x in enumerate(input().split()):
            where[x] = (c, i, j)
input()
hits: dict[tuple[object, ...], int] = {}
for turn, ball in enumerate(input().split(), 1):
    if ball not in where:
        continue
    c, i, j = where[ball]
    lines: list[tuple[object, ...]] = [(c, "row", i), (c, "column", j)]
    if i == j:
        lines.append((c, "down"))
    if i + j == n - 1:
        lines.append((c, "up"))
    for line in lines:
        hits[line] = hits.get(line, 0) + 1
    if n in hits.values():
        print(turn)
        print(c)
        break
else:
    print("nobody")
