n = 100000
print(n, 2 * (n - 1))
print(*range(n))
for i in range(1, n):
    print(i, i + 1, 1)
    print(i + 1, i, 1)
