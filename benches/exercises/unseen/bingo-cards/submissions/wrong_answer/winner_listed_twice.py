k, n = map(int, input().split())
cards = [[list(map(int, input().split())) for _ in range(n)] for _ in range(k)]
m = int(input())
balls = list(map(int, input().split()))
winners: list[int] = []
turn = 0
while turn < m and not winners:
    for c, card in enumerate(cards):
        for row in card:
            if balls[turn] in row:
                row[row.index(balls[turn])] = 0
        for i in range(n):
            if sum(card[i]) == 0 or sum(row[i] for row in card) == 0:
                winners.append(c + 1)
        if sum(card[i][i] for i in range(n)) == 0 or sum(card[i][n - 1 - i] for i in range(n)) == 0:
            winners.append(c + 1)
    turn += 1
if winners:
    print(turn)
    print(*winners)
else:
    print("nobody")
