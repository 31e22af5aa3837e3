stack: list[int] = []
for i in range(1, int(input()) + 1):
    line = input()
    need = 0 if line.startswith("PUSH") else 1 if line in ("POP", "DUP") else 2
    if len(stack) < need or (len(stack) == 16 and (need == 0 or line == "DUP")):
        print("error", i)
    elif need == 0:
        stack.append(int(line[5:]))
    elif line == "POP":
        stack.pop()
    elif line == "DUP":
        stack.append(stack[-1])
    else:
        x = stack.pop()
        y = stack.pop()
        if line == "DIV":
            if x == 0:
                print("error", i)
                stack += [x, y]
            else:
                stack.append(int(y / x))
            continue
        r = y + x if line == "ADD" else y - x if line == "SUB" else y * x
        if abs(r) > 1000000:
            print("error", i)
            stack += [y, x]
        else:
            stack.append(r)
print(*(stack if stack else ["empty"]))
