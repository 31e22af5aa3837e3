def best_in_line(profits: list[int]) -> int:
    opened, closed = 0, 0
    for profit in profits:
        opened, closed = closed + profit, max(opened, closed)
    return max(opened, closed)


def main() -> None:
    n = int(input())
    profits = list(map(int, input().split()))
    if n == 1:
        print(profits[0])
    else:
        cut = profits.index(min(profits))
        print(best_in_line(profits[cut + 1 :] + profits[:cut]))


main()
