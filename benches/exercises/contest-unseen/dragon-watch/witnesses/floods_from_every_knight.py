legs = 99999
n = 2 * legs + 1
print(n, 10)
print(0, *[0, 1] * legs)
for i in range(1, legs + 1):
    print(1, 2 * i, 1)
    print(2 * i, 2 * i + 1, 10)
