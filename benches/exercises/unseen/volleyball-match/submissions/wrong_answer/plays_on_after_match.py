line = input()
sets: list[tuple[int, int]] = []
a = b = 0
for c in line:
    a += c == "A"
    b += c == "B"
    goal = 15 if len(sets) == 4 else 25
    if max(a, b) >= goal and abs(a - b) > 1:
        sets.append((a, b))
        a = b = 0
won = lost = 0
for x, y in sets:
    print(f"{x}-{y}")
    if x > y:
        won += 1
    else:
        lost += 1
if won >= 3:
    print("A wins")
elif lost >= 3:
    print("B wins")
else:
    print(f"playing {a}-{b}")
