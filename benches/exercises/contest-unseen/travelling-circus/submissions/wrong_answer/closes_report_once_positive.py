from typing import cast

n, low, high = map(int, input().split())
total = [0]
for day in map(int, input().split()):
    total.append(total[-1] + day)


def can_split(days: int) -> bool:
    return -(-days // high) <= days // low


if not can_split(n):
    print(-1)
else:
    start = pleased = 0
    while start < n:
        ends = (end for end in range(start + low, min(n, start + high) + 1) if can_split(n - end))
        chosen = None
        for end in ends:
            if total[end] > total[start]:
                chosen = end
                pleased += 1
                break
            if chosen is None or total[end] < total[chosen]:
                chosen = end
        start = cast(int, chosen)
    print(pleased)
