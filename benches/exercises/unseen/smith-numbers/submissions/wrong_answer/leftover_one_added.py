def add_digits(n: int) -> int:
    total = 0
    while n:
        total += n % 10
        n //= 10
    return total


def kind(n: int) -> str:
    if n == 1:
        return "neither"
    rest, total, d = n, 0, 2
    while d * d <= rest:
        while rest % d == 0:
            total += add_digits(d)
            rest //= d
        d += 1
    if rest == n:
        return "prime"
    total += add_digits(rest)
    return "smith" if total == add_digits(n) else "neither"


for _ in range(int(input())):
    print(kind(int(input())))
