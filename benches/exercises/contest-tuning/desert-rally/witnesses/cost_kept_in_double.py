n = 2001
print(n, 10**9)
for _ in range(n):
    print(9999, 10**9, 10**9 - 1)
