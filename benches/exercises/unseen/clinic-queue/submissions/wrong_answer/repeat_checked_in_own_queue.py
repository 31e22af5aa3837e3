def join(queue: list[str], patient: str) -> None:
    if patient not in queue:
        queue.append(patient)


first: list[str] = []
second: list[str] = []
turns = 2
for _ in range(int(input())):
    p = input().split()
    if p[0] == "ARRIVE":
        join(first if int(p[2]) >= 65 or int(p[2]) <= 2 else second, p[1])
    if p[0] == "LEAVE":
        if p[1] in first:
            first.remove(p[1])
        elif p[1] in second:
            second.remove(p[1])
    if p[0] == "CALL":
        if not first and not second:
            print("nobody")
        elif not second or (first and turns > 0):
            turns -= 1
            print(first.pop(0))
        else:
            turns = 2
            print(second.pop(0))
print("waiting", len(first) + len(second))
