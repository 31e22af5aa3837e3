n = 30000
print(n, 2)
print(*[10**9] * n)
