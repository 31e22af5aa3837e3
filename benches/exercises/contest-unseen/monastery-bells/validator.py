import sys
from math import lcm

numbers = map(int, sys.stdin.read().split())
for tower in range(1, next(numbers) + 1):
    bells = [(next(numbers), next(numbers)) for _ in range(next(numbers))]
    if lcm(*(period for _, period in bells)) > 10**18:
        sys.exit(f"the periods of tower {tower} have a least common multiple above 10^18")
sys.exit(42)
