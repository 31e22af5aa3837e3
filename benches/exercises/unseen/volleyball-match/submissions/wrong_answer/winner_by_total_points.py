total_a = total_b = a = b = sets_a = sets_b = 0
finished = False
for c in input():
    if finished:
        continue
    if c == "A":
        a += 1
    else:
        b += 1
    need = 25 if sets_a + sets_b < 4 else 15
    if (a >= need or b >= need) and abs(a - b) >= 2:
        print(f"{a}-{b}")
        sets_a += a > b
        sets_b += b > a
        total_a += a
        total_b += b
        a = b = 0
        finished = sets_a == 3 or sets_b == 3
if not finished:
    print(f"playing {a}-{b}")
elif total_a > total_b:
    print("A wins")
else:
    print("B wins")
