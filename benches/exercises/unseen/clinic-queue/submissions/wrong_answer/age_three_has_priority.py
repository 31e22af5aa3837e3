room: list[tuple[str, bool]] = []
last = second_last = False
for _ in range(int(input())):
    p = input().split()
    if p[0] == "ARRIVE":
        if p[1] not in [x[0] for x in room]:
            room.append((p[1], not 3 < int(p[2]) < 65))
    elif p[0] == "LEAVE":
        room = [x for x in room if x[0] != p[1]]
    elif len(room) == 0:
        print("nobody")
    else:
        want = not (last and second_last)
        chosen = ([x for x in room if x[1] == want] + room)[0]
        room.remove(chosen)
        second_last, last = last, chosen[1]
        print(chosen[0])
print("waiting", len(room))
