n, m = map(int, input().split())
names = sorted(input().split())
wins, draws, scored, conceded = ({t: 0 for t in names} for _ in range(4))
for _ in range(m):
    h, x, y, v = input().split()
    a, b = int(x), int(y)
    scored[h] += a
    scored[v] += b
    conceded[h] += b
    conceded[v] += a
    if a == b:
        draws[h] += 1
        draws[v] += 1
    else:
        wins[h if a > b else v] += 1


def key(t: str) -> tuple[int, int, int, int]:
    return 3 * wins[t] + draws[t], wins[t], scored[t] - conceded[t], scored[t]


names.sort(key=key, reverse=True)
for i in range(n):
    if i > 0 and key(names[i]) == key(names[i - 1]):
        print(i, names[i], key(names[i])[0])
    else:
        print(i + 1, names[i], key(names[i])[0])
