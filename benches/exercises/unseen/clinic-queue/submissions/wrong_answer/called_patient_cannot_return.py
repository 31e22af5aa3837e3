urgent, normal = [], []
present = set()
in_a_row = 0
for _ in range(int(input())):
    parts = input().split()
    if parts[0] == "ARRIVE" and parts[1] not in present:
        present.add(parts[1])
        if 3 <= int(parts[2]) <= 64:
            normal.append(parts[1])
        else:
            urgent.append(parts[1])
    elif parts[0] == "LEAVE":
        present.discard(parts[1])
        urgent = [x for x in urgent if x != parts[1]]
        normal = [x for x in normal if x != parts[1]]
    elif parts[0] == "CALL":
        queue = (normal or urgent) if in_a_row >= 2 else (urgent or normal)
        if queue:
            in_a_row = in_a_row + 1 if queue is urgent else 0
            print(queue.pop(0))
        else:
            print("nobody")
print("waiting", len(urgent) + len(normal))
