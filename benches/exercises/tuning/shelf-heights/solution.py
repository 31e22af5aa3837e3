n, room = map(int, input().split())
books: list[tuple[int, int]] = []
for _ in range(n):
    width, height = map(int, input().split())
    books.append((width, height))
best = [(0, 0)] + [(10**9, 0)] * n
for end in range(1, n + 1):
    used = tallest = 0
    for start in range(end - 1, -1, -1):
        used += books[start][0]
        if used > room:
            break
        tallest = max(tallest, books[start][1])
        option = (best[start][0] + tallest, best[start][1] + 1)
        if option < best[end]:
            best[end] = option
print(*best[n])
