import sys
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason)
    sys.exit(43)


words = open(sys.argv[1]).read().split()[1:]
possible = open(sys.argv[2]).read().split() != ["IMPOSSIBLE"]
tokens = sys.stdin.buffer.read().split()
if tokens == [b"IMPOSSIBLE"]:
    if possible:
        reject("there is a relay")
    sys.exit(42)
try:
    order = [int(token) for token in tokens]
except ValueError:
    reject("print whole numbers, or IMPOSSIBLE")
if sorted(order) != list(range(1, len(words) + 1)):
    reject("each card must be used exactly once")
for a, b in zip(order, order[1:]):
    if words[a - 1][-1] != words[b - 1][0]:
        reject(f"card {b} cannot follow card {a}")
sys.exit(42)
