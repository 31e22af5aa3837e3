n = 199
grid = [["#"] * n for _ in range(n)]
path = []
for r in range(n):
    if r % 2 == 0:
        path += [(r, c) for c in (range(n) if r % 4 == 0 else reversed(range(n)))]
    else:
        path.append((r, path[-1][1]))
cells = "$DcBa@".ljust(len(path) - 4, ".") + "AbCd"
for (r, c), cell in zip(path, cells):
    grid[r][c] = cell
print(n, n)
for row in grid:
    print("".join(row))
