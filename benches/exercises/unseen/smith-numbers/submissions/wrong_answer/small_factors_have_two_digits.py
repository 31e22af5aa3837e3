for _ in range(int(input())):
    n = int(input())
    left = sum(map(int, str(n)))
    right = count = 0
    p = 2
    while p * p <= n:
        if n % p == 0:
            right += p // 10 + p % 10
            count += 1
            n //= p
        else:
            p += 1
    right += sum(map(int, str(n)))
    if count == 0 and n > 1:
        print("prime")
    elif count > 0 and left == right:
        print("smith")
    else:
        print("neither")
