import random

random.seed(1)
n = 200000
print(n, 1, n)
print(*(random.randint(-10**9, 10**9) for _ in range(n)))
