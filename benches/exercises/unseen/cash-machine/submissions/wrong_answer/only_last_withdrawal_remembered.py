notes = list(map(int, input().split()))
withdrawn: dict[str, int] = {}
n = int(input())
while n > 0:
    n -= 1
    cmd = input().split()
    if cmd[0] == "TAKE":
        v = int(cmd[2])
        if withdrawn.get(cmd[1], 0) + v > 400:
            print("LIMIT")
            continue
        for a in reversed(range(min(notes[0], v // 50) + 1)):
            b = min(notes[1], (v - 50 * a) // 20)
            c = (v - 50 * a - 20 * b) // 10
            if c <= notes[2]:
                notes = [notes[0] - a, notes[1] - b, notes[2] - c]
                withdrawn[cmd[1]] = v
                print(a, b, c)
                break
        else:
            print("NO NOTES")
    elif cmd[0] == "LOAD":
        notes = [k + int(more) for k, more in zip(notes, cmd[1:])]
    else:
        withdrawn = {}
