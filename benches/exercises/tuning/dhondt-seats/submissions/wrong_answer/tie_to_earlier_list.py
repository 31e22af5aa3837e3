n, seats = map(int, input().split())
votes: list[int] = list(map(int, input().split()))
running = [i for i in range(n) if votes[i] * 20 >= sum(votes)]
won = [0] * n
for _ in range(seats):
    best = running[0]
    for i in running:
        mine = votes[i] * (won[best] + 1)
        theirs = votes[best] * (won[i] + 1)
        if mine > theirs:
            best = i
    won[best] += 1
print(*won)
