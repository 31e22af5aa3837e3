class Team:
    def __init__(self, name: str) -> None:
        self.name = name
        self.points = self.wins = self.diff = self.goals = 0

    def play(self, own: int, other: int) -> None:
        self.goals += own
        self.diff += own - other
        if own > other:
            self.wins += 1
            self.points += 3
        elif own == other:
            self.points += 1


n, m = map(int, input().split())
teams = {name: Team(name) for name in input().split()}
for _ in range(m):
    h, a, b, v = input().split()
    teams[h].play(int(a), int(b))
    teams[v].play(int(b), int(a))
order = sorted(teams.values(), key=lambda t: (-t.points, -t.wins, -t.diff, -t.goals, t.name))
before = None
for i, t in enumerate(order):
    if before is None or t.points != before.points or t.wins != before.wins or t.diff != before.diff:
        place = i + 1
    print(place, t.name, t.points)
    before = t
