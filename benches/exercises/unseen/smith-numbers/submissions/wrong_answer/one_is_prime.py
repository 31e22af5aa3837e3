def smallest(n: int) -> int:
    d = 2
    while d * d <= n:
        if n % d == 0:
            return d
        d += 1
    return n


for _ in range(int(input())):
    n = int(input())
    if smallest(n) == n:
        print("prime")
        continue
    balance = sum(map(int, str(n)))
    while n > 1:
        p = smallest(n)
        balance -= sum(map(int, str(p)))
        n //= p
    print("smith" if balance == 0 else "neither")
