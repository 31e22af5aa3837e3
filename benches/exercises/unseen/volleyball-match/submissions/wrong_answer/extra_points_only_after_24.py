def over(x: int, y: int, goal: int) -> bool:
    if x >= 24 and y >= 24:
        return abs(x - y) == 2
    return x == goal or y == goal


score = [0, 0]
sets = [0, 0]
for c in input():
    t = "AB".index(c)
    score[t] += 1
    if over(score[0], score[1], 15 if sets == [2, 2] else 25):
        print("%d-%d" % (score[0], score[1]))
        sets[t] += 1
        score = [0, 0]
        if sets[t] == 3:
            print(c, "wins")
            break
if 3 not in sets:
    print("playing %d-%d" % (score[0], score[1]))
