n, m = map(int, input().split())
stats = {name: [0, 0, 0, 0] for name in input().split()}


def record(name: str, scored: int, conceded: int) -> None:
    row = stats[name]
    row[0] += 3 if scored > conceded else scored == conceded
    row[1] += scored > conceded
    row[2] += scored - conceded
    row[3] += scored


for _ in range(m):
    home, a, b, away = input().split()
    record(home, int(a), int(b))
    record(away, int(b), int(a))
places = [(1 + sum(other > row for other in stats.values()), name) for name, row in stats.items()]
for place, name in sorted(places):
    print(place, name, stats[name][0])
