n, m = map(int, input().split())
teams = {name: {"p": 0, "w": 0, "d": 0, "g": 0} for name in input().split()}


def add(team: dict[str, int], own: str, other: str) -> None:
    if own > other:
        team["p"] += 3
        team["w"] += 1
    elif own == other:
        team["p"] += 1
    team["d"] += int(own) - int(other)
    team["g"] += int(own)


for _ in range(m):
    home, x, y, away = input().split()
    add(teams[home], x, y)
    add(teams[away], y, x)
order = sorted(teams, key=lambda t: ([-v for v in teams[t].values()], t))
place = 1
for i, t in enumerate(order):
    if teams[t] != teams[order[place - 1]]:
        place = i + 1
    print(place, t, teams[t]["p"])
