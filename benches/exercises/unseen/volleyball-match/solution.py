points = {"A": 0, "B": 0}
sets = {"A": 0, "B": 0}
for team in input():
    other = "B" if team == "A" else "A"
    points[team] += 1
    target = 15 if sets["A"] + sets["B"] == 4 else 25
    if points[team] >= target and points[team] - points[other] >= 2:
        print(f"{points['A']}-{points['B']}")
        points = {"A": 0, "B": 0}
        sets[team] += 1
        if sets[team] == 3:
            print(team, "wins")
            break
else:
    print(f"playing {points['A']}-{points['B']}")
