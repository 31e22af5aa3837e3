import sys
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason)
    sys.exit(43)


numbers = map(int, open(sys.argv[1]).read().split())
n, m = next(numbers), next(numbers)
parts = [(next(numbers), next(numbers)) for _ in range(n)]
words = sys.stdin.buffer.read().split()
if words == [b"impossible"]:
    if open(sys.argv[2]).read().split() != ["impossible"]:
        reject("there is an order")
    sys.exit(42)
if len(words) != n or not all(word.isdigit() and len(word) <= 6 for word in words):
    reject(f"print {n} part numbers, or impossible")
order = list(map(int, words))
if sorted(order) != list(range(1, n + 1)):
    reject("each part must come exactly once")
finished, now = {}, 0
for part in order:
    hours, due = parts[part - 1]
    finished[part] = now = now + hours
    if now > due:
        reject(f"part {part} is late")
for _ in range(m):
    a, b = next(numbers), next(numbers)
    if finished[a] > finished[b]:
        reject(f"part {a} must come before part {b}")
sys.exit(42)
