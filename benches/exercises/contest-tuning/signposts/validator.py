import sys
from typing import Any

numbers = list(map(int, sys.stdin.read().split()))
n = numbers[0]
sign: list[Any] = [None] + numbers[2 : 2 + n]
roads = numbers[2 + n :]
if sign[1] != 0:
    sys.exit("the sign of town 1 must be 0")
explained = {1}
for u, v, length in zip(roads[::3], roads[1::3], roads[2::3]):
    if sign[u] > sign[v]:
        u, v = v, u
    if sign[u] + length < sign[v]:
        sys.exit(f"the road from {u} gives town {v} a shorter route than its sign says")
    if sign[u] + length == sign[v]:
        explained.add(v)
for town in range(1, n + 1):
    if town not in explained:
        sys.exit(f"no route to town {town} is as long as its sign says")
sys.exit(42)
