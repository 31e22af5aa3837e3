n, low, high = map(int, input().split())
levels: list[int] = list(map(int, input().split()))
alerts = longest = length = calm = 0
active = False
for level in levels:
    if not active and level > high:
        active = True
        alerts += 1
        length = 0
    if active:
        if level < low:
            calm += 1
        else:
            calm = 0
        if calm == 3:
            active = False
        else:
            length += 1
            longest = max(longest, length)
print(alerts, longest)
