priority: list[str] = []
ordinary: list[str] = []
streak = 0
for _ in range(int(input())):
    command, *values = input().split()
    if command == "ARRIVE":
        patient, age = values[0], int(values[1])
        if patient not in priority and patient not in ordinary:
            (priority if age >= 65 or age < 3 else ordinary).append(patient)
    elif command == "LEAVE":
        for queue in (priority, ordinary):
            if values[0] in queue:
                queue.remove(values[0])
    elif priority and (streak < 2 or not ordinary):
        print(priority.pop(0))
        streak += 1
    elif ordinary:
        print(ordinary.pop(0))
        streak = 0
    else:
        print("nobody")
print("waiting", len(priority) + len(ordinary))
