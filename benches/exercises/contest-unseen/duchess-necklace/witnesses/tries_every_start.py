import random

random.seed(1)
n = 200000
print(n, 1000)
print(*(random.randint(1, 10**9) for _ in range(n)))
