def pay(v: int) -> str:
    for a in range(min(box[0], v // 50), -1, -1):
        for b in range(min(box[1], (v - a * 50) // 20), -1, -1):
            c = (v - a * 50 - b * 20) // 10
            if c <= box[2]:
                box[0] -= a
                box[1] -= b
                box[2] -= c
                return f"{a} {b} {c}"
    return "NO NOTES"


box = [int(x) for x in input().split()]
left: dict[str, int] = {}
for _ in range(int(input())):
    p = input().split()
    if p[0] == "TAKE":
        left.setdefault(p[1], 400)
        if int(p[2]) > left[p[1]]:
            print("LIMIT")
        else:
            left[p[1]] -= int(p[2])
            print(pay(int(p[2])))
    elif p[0] == "LOAD":
        for i in range(3):
            box[i] += int(p[i + 1])
    else:
        left.clear()
