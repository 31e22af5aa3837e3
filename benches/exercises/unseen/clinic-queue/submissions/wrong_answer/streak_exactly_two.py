fast: list[str] = []
slow: list[str] = []
count = 0
for _ in range(int(input())):
    p = input().split()
    if p[0] == "CALL":
        if slow and (count == 2 or not fast):
            count = 0
            print(slow.pop(0))
        elif fast:
            count += 1
            print(fast.pop(0))
        else:
            print("nobody")
    elif p[1] in fast + slow:
        if p[0] == "LEAVE":
            (fast if p[1] in fast else slow).remove(p[1])
    elif p[0] == "ARRIVE":
        (slow if int(p[2]) in range(3, 65) else fast).append(p[1])
print("waiting", len(fast + slow))
