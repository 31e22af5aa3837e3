attempt = int(input())
dice: list[int] = sorted(map(int, input().split()))
groups = sorted(dice.count(face) for face in set(dice))
bonus = 5 if attempt == 1 else 0
if groups == [5]:
    print(50 + bonus)
elif groups == [1, 4]:
    print(40 + bonus)
elif groups == [2, 3]:
    print(30 + bonus)
elif dice in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6], [1, 3, 4, 5, 6]):
    print(20 + bonus)
else:
    print(max(face * dice.count(face) for face in dice))
