# Mistake: vertices count from 1, but the list of neighbours ends at n - 1. Fewest words: 5
import sys


def main() -> None:
    numbers = map(int, sys.stdin.buffer.read().split())
    for _ in range(next(numbers)):
        n, m = next(numbers), next(numbers)
        neighbours: list[list[int]] = [[] for _ in range(n)]
        for _ in range(m):
            a, b = next(numbers), next(numbers)
            neighbours[a].append(b)
            neighbours[b].append(a)
        seen = [False] * n
        sizes: list[int] = []
        for start in range(n):
            if seen[start]:
                continue
            seen[start] = True
            queue = [start]
            for v in queue:
                for w in neighbours[v]:
                    if not seen[w]:
                        seen[w] = True
                        queue.append(w)
            sizes.append(len(queue))
        print(len(sizes), max(sizes))


main()
