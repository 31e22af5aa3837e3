from collections import deque
from typing import Optional

queues: list[deque[str]] = [deque(), deque()]
history: list[Optional[int]] = []
for _ in range(int(input())):
    word, *rest = input().split()
    if word == "CALL":
        q = 0 if history[-2:] == [1, 1] else 1
        if not queues[q]:
            q = 1 - q
        history.append(q if queues[q] else None)
        print(queues[q].popleft() if queues[q] else "nobody")
    elif word == "LEAVE":
        queues = [deque(x for x in q if x != rest[0]) for q in queues]
    elif all(rest[0] not in q for q in queues):
        age = int(rest[1])
        queues[age < 3 or age > 64].append(rest[0])
print("waiting", len(queues[0]) + len(queues[1]))
