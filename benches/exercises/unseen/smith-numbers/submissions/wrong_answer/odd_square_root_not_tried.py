def digits(n: int) -> int:
    return sum(int(c) for c in str(n))


for _ in range(int(input())):
    n = m = int(input())
    primes = []
    while m % 2 == 0:
        primes.append(2)
        m //= 2
    d = 3
    while d * d < m:
        while m % d == 0:
            primes.append(d)
            m //= d
        d += 2
    if m > 1:
        primes.append(m)
    if primes == [n]:
        print("prime")
    elif sum(map(digits, primes)) == digits(n):
        print("smith")
    else:
        print("neither")
