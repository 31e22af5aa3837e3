p, q = map(int, input().split())
seen: list[int] = [-1] * q
rest = p % q
place = 0
while rest and seen[rest] < 0:
    seen[rest] = place
    place += 1
    rest = rest * 10 % q
if rest:
    print(seen[rest], place - seen[rest])
else:
    print(place, 0)
