from bisect import bisect_left


def main() -> None:
    n = int(input())
    talks = sorted(tuple(map(int, input().split())) for _ in range(n))
    starts = [talk[0] for talk in talks]
    best = [0] * (n + 1)
    for i in reversed(range(n)):
        best[i] = max(best[i + 1], 1 + best[bisect_left(starts, talks[i][1])])
    print(best[0])


main()
