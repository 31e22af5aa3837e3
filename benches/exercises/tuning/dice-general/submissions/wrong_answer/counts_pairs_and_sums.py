attempt = int(input())
dice: list[int] = [int(word) for word in input().split()]
pairs = 0
for i in range(5):
    for j in range(i):
        if dice[i] == dice[j]:
            pairs += 1
score = {10: 50, 6: 40, 4: 30}.get(pairs, 0)
if pairs == 0 and sum(dice) in (15, 19, 20):
    score = 20
if score == 0:
    face = max(dice, key=lambda d: (dice.count(d), d))
    score = max(face * dice.count(face), max(dice)) if pairs < 3 else face * 3
elif attempt == 1:
    score += 50 if score == 50 else 5
print(score)
