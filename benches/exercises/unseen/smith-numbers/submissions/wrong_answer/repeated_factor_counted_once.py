for _ in range(int(input())):
    text = input()
    n = int(text)
    powers: dict[int, int] = {}
    d = 2
    while n > 1:
        if d * d > n:
            d = n
        if n % d == 0:
            powers[d] = powers.get(d, 0) + 1
            n //= d
        else:
            d += 1
    total = sum(int(c) for p in powers for c in str(p))
    if sum(powers.values()) == 1:
        print("prime")
    elif total == sum(map(int, text)):
        print("smith")
    else:
        print("neither")
