from collections.abc import Iterator


def prime_factors(n: int) -> Iterator[int]:
    q = 2
    while q * q <= n:
        if n % q == 0:
            yield q
            while n % q == 0:
                n //= q
        q += 1 if q == 2 else 2
    if n > 1:
        yield n


p, a, b, x = map(int, input().split())
if (a * x + b) % p == x:
    print(1)
elif a == 1:
    print(p)
else:
    order = p - 1
    for q in prime_factors(p - 1):
        while order % q == 0 and pow(a, order // q, p) == 1:
            order //= q
    print(order)
