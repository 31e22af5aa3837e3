import sys
from math import gcd
from typing import Union


def solve(bells: list[tuple[int, int]]) -> Union[int, str]:
    time, cycle = 0, 1
    for first, period in bells:
        g = gcd(cycle, period)
        if (first - time) % g:
            return "never"
        step = period // g
        time += (first - time) // g * pow(cycle // g, -1, step) % step * cycle
        cycle *= step
    latest = max(first for first, _ in bells)
    if time < latest:
        time += (latest - time + cycle - 1) // cycle * cycle
    return time


numbers = map(int, sys.stdin.read().split())
for _ in range(next(numbers)):
    print(solve([(next(numbers), next(numbers)) for _ in range(next(numbers))]))
