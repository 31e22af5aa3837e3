n = 100000
print(n)
for _ in range(2):
    for i in range(1, n):
        print(i, i + 1)
