n, seats = map(int, input().split())
votes: list[int] = list(map(int, input().split()))
total = sum(votes)
table = [[v / d for d in range(1, seats + 1)] if v * 20 >= total else [] for v in votes]
cutoff = sorted((q for row in table for q in row), reverse=True)[seats - 1]
print(*(sum(q >= cutoff for q in row) for row in table))
