k = 100000
print(k, 2 * k)
for i in range(k):
    print(1, 2, 0, 1, 2 * k - i)
for i in range(k):
    print(2, 3 + i % (k - 2), 0, 7, 10**6)
