n, k = map(int, input().split())
sheep = [0] + list(map(int, input().split()))
adj: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b, w = map(int, input().split())
    adj[a].append((b, w))
    adj[b].append((a, w))


def within_reach(start: int) -> set[int]:
    found, stack = set(), [(start, 0, k)]
    while stack:
        v, parent, left = stack.pop()
        if sheep[v]:
            found.add(v)
        stack += [(c, v, left - w) for c, w in adj[v] if c != parent and w <= left]
    return found


posts = [within_reach(v) for v in range(1, n + 1)]
exposed = {v for v in range(1, n + 1) if sheep[v]}
knights = 0
while exposed:
    exposed -= max(posts, key=lambda post: len(post & exposed))
    knights += 1
print(knights)
