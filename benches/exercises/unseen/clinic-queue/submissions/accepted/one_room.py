room: dict[str, bool] = {}
called: list[bool] = []
for _ in range(int(input())):
    p = input().split()
    if p[0] == "ARRIVE":
        room.setdefault(p[1], not 3 <= int(p[2]) < 65)
    elif p[0] == "LEAVE":
        room.pop(p[1], None)
    elif not room:
        print("nobody")
    else:
        wanted = called[-2:] != [True, True]
        patient = min(room, key=lambda x: room[x] != wanted)
        called.append(room.pop(patient))
        print(patient)
print("waiting", len(room))
