# Mistake: every range is added up from scratch. Fewest words: unknown
def main() -> None:
    n, q = map(int, input().split())
    values: list[int] = [int(word) for word in input().split()]
    for _ in range(q):
        word, x, y = input().split()
        if word == "set":
            values[int(x) - 1] = int(y)
        else:
            total = 0
            for i in range(int(x) - 1, int(y)):
                total += values[i]
            print(total)


main()
