half, q = 44000, 200000
print(2 * half + 1, q)
for x in range(-half, half + 1):
    print(x, x * x - 10**9)
for i in range(q):
    print(i % 1000, i)
