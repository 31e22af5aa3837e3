n, m = map(int, input().split())
names = input().split()
pts, diff, goals = [0] * n, [0] * n, [0] * n
for _ in range(m):
    p = input().split()
    i, j, a, b = names.index(p[0]), names.index(p[3]), int(p[1]), int(p[2])
    if a > b:
        pts[i] += 3
    elif b > a:
        pts[j] += 3
    else:
        pts[i] += 1
        pts[j] += 1
    diff[i] += a - b
    diff[j] += b - a
    goals[i] += a
    goals[j] += b
rows = sorted((-pts[i], -diff[i], -goals[i], names[i]) for i in range(n))
last = None
for i, row in enumerate(rows, 1):
    if row[:3] != last:
        place, last = i, row[:3]
    print(place, row[3], -row[0])
