from math import lcm


def up_to(limit: int, a: int, b: int) -> int:
    return limit // a + limit // b - limit // lcm(a, b)


def main() -> None:
    low, high = map(int, input().split())
    a, b = map(int, input().split())
    print(up_to(high, a, b) - up_to(low - 1, a, b))


main()
