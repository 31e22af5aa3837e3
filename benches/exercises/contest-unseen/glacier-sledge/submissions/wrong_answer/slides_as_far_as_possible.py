from collections import deque

rows, columns, k = map(int, input().split())
r1, c1, r2, c2 = (int(word) - 1 for word in input().split())
grid = [input() for _ in range(rows)]


def ice(r: int, c: int) -> bool:
    return 0 <= r < rows and 0 <= c < columns and grid[r][c] == "."


pushes = {(r1, c1): 0}
queue = deque(pushes)
while queue:
    r, c = queue.popleft()
    for dr, dc in (0, 1), (1, 0), (0, -1), (-1, 0):
        y, x = r, c
        for i in range(1, k + 1):
            y, x = y + dr, x + dc
            if not ice(y, x):
                break
            worth_stopping = i in (1, k) or y == r2 or x == c2 or not ice(y + dr, x + dc)
            if worth_stopping and (y, x) not in pushes:
                pushes[y, x] = pushes[r, c] + 1
                queue.append((y, x))
print(pushes[r2, c2])
