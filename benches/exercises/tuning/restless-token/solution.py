from collections import deque

n, m, k = map(int, input().split())
near: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    near[a].append(b)
    near[b].append(a)
dist = [[-1, -1] for _ in range(n + 1)]
dist[1][0] = 0
queue = deque([(1, 0)])
while queue:
    node, parity = queue.popleft()
    for other in near[node]:
        if dist[other][1 - parity] < 0:
            dist[other][1 - parity] = dist[node][parity] + 1
            queue.append((other, 1 - parity))
if k > 0 and not near[1]:
    print(0)
else:
    print(sum(0 <= d[k % 2] <= k for d in dist))
