n = 200000
print(n, 0)
for i in range(n):
    print(1 + i % 9, 10**9 + i * 7919 % n)
