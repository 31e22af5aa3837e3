import sys

sys.setrecursionlimit(300000)


def find(v: int) -> int:
    if parent[v] == v:
        return v
    root = find(parent[v])
    above[v] += above[parent[v]]
    parent[v] = root
    return root


lines = iter(sys.stdin)
out = []
parent: list[int]
above: list[int]
for _ in range(int(next(lines))):
    n, q = map(int, next(lines).split())
    parent, above = list(range(n + 1)), [0] * (n + 1)
    for _ in range(q):
        kind, *rest = next(lines).split()
        a, b = int(rest[0]), int(rest[1])
        ra, rb = find(a), find(b)
        known = above[b] - above[a]
        if kind == "?":
            out.append(known if ra == rb else "unknown")
        elif ra == rb:
            out.append("kept" if abs(known) == abs(int(rest[2])) else "struck")
        else:
            parent[rb], above[rb] = ra, int(rest[2]) - known
            out.append("kept")
print(*out, sep="\n")
