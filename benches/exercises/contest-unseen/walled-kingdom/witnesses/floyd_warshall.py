n = 2000
print(n)
for i in range(n):
    print(i % 50 * 1000, i // 50 * 1000, 1 + i % 400, 10**9 - i)
