def divisor_sum(n: int) -> int:
    total = 0
    d = 1
    while d * d <= n:
        if n % d == 0:
            total += d + n // d
        d += 1
    return total - n


def main() -> None:
    n = int(input())
    total = divisor_sum(n)
    if total == n:
        print(total, "perfect")
    elif total > n:
        print(total, "abundant")
    else:
        print(total, "deficient")


main()
