attempt = int(input())
dice: list[int] = sorted(map(int, input().split()))
groups = sorted(dice.count(face) for face in set(dice))
bonus = 5 if attempt == 1 else 0
if groups == [5]:
    print(100 if attempt == 1 else 50)
elif groups == [1, 4]:
    print(40 + bonus)
elif groups == [2, 3]:
    print(30 + bonus)
elif len(groups) == 5:
    print(20 + bonus)
else:
    print(max(face * dice.count(face) for face in dice))
