n, room = map(int, input().split())
books: list[tuple[int, int]] = []
for _ in range(n):
    width, height = map(int, input().split())
    books.append((width, height))


def fill(row: list[tuple[int, int]]) -> tuple[int, int]:
    heights = [0]
    used = 0
    for w, h in row:
        if used + w > room:
            heights.append(0)
            used = 0
        used += w
        heights[-1] = max(heights[-1], h)
    return sum(heights), len(heights)


print(*min(fill(books), fill(books[::-1])))
