n = 100000
print(1)
print(n, 2 * n - 1)
for v in range(1, n):
    print("!", v + 1, v, 3)
for _ in range(n):
    print("?", 1, 2)
