k, n = map(int, input().split())
cards = [[list(map(int, input().split())) for _ in range(n)] for _ in range(k)]
input()
when = {int(ball): t for t, ball in enumerate(input().split(), 1)}
times = []
for card in cards:
    lines = card + list(zip(*card)) + [[card[i][i] for i in range(n)], [card[i][-1 - i] for i in range(n)]]
    times.append(min(max(when.get(x, 99) for x in line) for line in lines))
if min(times) == 99:
    print("nobody")
else:
    print(min(times))
    print(*[i for i, t in enumerate(times, 1) if t == min(times)])
