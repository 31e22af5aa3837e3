n, m, k = map(int, input().split())
near: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    near[a].append(b)
    near[b].append(a)
if k > n:
    k = n + (k - n) % 2
here = {1}
before: set[int] = set()
earlier: set[int] = set()
for turn in range(k):
    if here == earlier and (k - turn) % 2 == 0:
        break
    earlier, before = before, here
    here = {other for node in here for other in near[node]}
print(len(here))
