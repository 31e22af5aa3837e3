from collections import deque

n, m, k = map(int, input().split())
near: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    near[a].append(b)
    near[b].append(a)
dist = {1: 0}
queue = deque([1])
odd_cycle = False
while queue:
    node = queue.popleft()
    for other in near[node]:
        if other not in dist:
            dist[other] = dist[node] + 1
            queue.append(other)
        elif dist[other] == dist[node]:
            odd_cycle = True
if k > 0 and not near[1]:
    print(0)
else:
    print(sum(d <= k and (odd_cycle or d % 2 == k % 2) for d in dist.values()))
