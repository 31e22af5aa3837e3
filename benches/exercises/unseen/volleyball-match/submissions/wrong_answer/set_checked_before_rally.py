s = input()
a = b = sa = sb = 0
i = 0
while i < len(s) and sa < 3 and sb < 3:
    goal = 15 if sa == 2 and sb == 2 else 25
    if a >= goal and a - b >= 2:
        print(a, b, sep="-")
        sa += 1
        a = b = 0
    elif b >= goal and b - a >= 2:
        print(a, b, sep="-")
        sb += 1
        a = b = 0
    else:
        if s[i] == "A":
            a += 1
        else:
            b += 1
        i += 1
if sa == 3:
    print("A wins")
elif sb == 3:
    print("B wins")
else:
    print(f"playing {a}-{b}")
