def main() -> None:
    n = int(input())
    rest = n
    product = 1
    p = 2
    while p * p < rest:
        term = 1
        while rest % p == 0:
            rest //= p
            term = term * p + 1
        product *= term
        p += 1
    if rest > 1:
        product *= rest + 1
    total = product - n
    print(total, "perfect" if total == n else "abundant" if total > n else "deficient")


main()
