a = b = 0
results: list[str] = []
for c in input():
    if c == "A":
        a += 1
    else:
        b += 1
    if max(a, b) == (15 if len(results) == 4 else 25):
        print(str(a) + "-" + str(b))
        results.append(c)
        a = b = 0
        if results.count(c) == 3:
            break
if results.count("A") == 3:
    print("A wins")
elif results.count("B") == 3:
    print("B wins")
else:
    print("playing " + str(a) + "-" + str(b))
