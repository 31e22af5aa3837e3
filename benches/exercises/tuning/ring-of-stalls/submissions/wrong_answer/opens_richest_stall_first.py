def main() -> None:
    n = int(input())
    profits = list(map(int, input().split()))
    opened = [False] * n
    greedy = 0
    for i in sorted(range(n), key=lambda i: -profits[i]):
        if not opened[i - 1] and not opened[(i + 1) % n]:
            opened[i] = True
            greedy += profits[i]
    print(max(greedy, sum(profits[1::2])))


main()
