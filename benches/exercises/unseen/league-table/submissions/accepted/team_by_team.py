n, m = map(int, input().split())
names = input().split()
games = [input().split() for _ in range(m)]
rows = []
for name in names:
    own = [(int(a), int(b)) for h, a, b, v in games if h == name]
    own += [(int(b), int(a)) for h, a, b, v in games if v == name]
    wins = sum(a > b for a, b in own)
    points = 3 * wins + sum(a == b for a, b in own)
    rows.append((-points, -wins, sum(b - a for a, b in own), -sum(a for a, b in own), name))
rows.sort()
for i, row in enumerate(rows):
    if i == 0 or row[:4] != rows[i - 1][:4]:
        place = i + 1
    print(place, row[4], -row[0])
