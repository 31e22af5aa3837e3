def wins(card: list[list[str]]) -> bool:
    for i in range(n):
        if all(card[i][j] in seen for j in range(n)) or all(card[j][i] in seen for j in range(n)):
            return True
    return all(card[i][i] in seen for i in range(n)) or all(card[i][-i] in seen for i in range(n))


k, n = map(int, input().split())
cards = [[input().split() for _ in range(n)] for _ in range(k)]
input()
seen: set[str] = set()
for ball in input().split():
    seen.add(ball)
    winners = [c + 1 for c in range(k) if wins(cards[c])]
    if winners:
        print(len(seen))
        print(*winners)
        break
else:
    print("nobody")
