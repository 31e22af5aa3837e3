n = 200000
print(n, 2 * 10**9)
for i in range(n):
    print(i * 7919 % 10000 + 1, 10000, 1)
