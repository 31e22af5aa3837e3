s: list[int] = []
for i in range(int(input())):
    c = input().split()
    if c[0] == "PUSH" and len(s) < 16:
        s.append(int(c[1]))
    elif c[0] == "POP" and s:
        s.pop()
    elif c[0] == "DUP" and 0 < len(s) < 16:
        s.append(s[-1])
    elif c[0] == "ADD" and len(s) > 1 and abs(s[-2] + s[-1]) <= 1000000:
        s[-2:] = [s[-2] + s[-1]]
    elif c[0] == "SUB" and len(s) > 1 and abs(s[-2] - s[-1]) <= 1000000:
        s[-2:] = [s[-2] - s[-1]]
    elif c[0] == "MUL" and len(s) > 1 and abs(s[-2] * s[-1]) <= 1000000:
        s[-2:] = [s[-2] * s[-1]]
    elif c[0] == "DIV" and len(s) > 1 and s[-1] != 0:
        s[-2:] = [s[-2] // s[-1]]
    else:
        print("error", i + 1)
print(" ".join(map(str, s)) if s else "empty")
