stock = list(map(int, input().split()))
spent: dict[str, int] = {}
for _ in range(int(input())):
    line = input().split()
    if line[0] == "DAY":
        spent = {}
        continue
    if line[0] == "LOAD":
        stock = [stock[i] + int(line[i + 1]) for i in range(3)]
        continue
    card, value = line[1], int(line[2])
    if spent.get(card, 0) + value > 400:
        print("LIMIT")
        continue
    a = min(value // 50, stock[0])
    rest = value - 50 * a
    if stock[2] == 0 and a > 0 and rest in (10, 30):
        a -= 1
        rest += 50
    b = min(rest // 20, stock[1])
    c = (rest - 20 * b) // 10
    if c > stock[2]:
        print("NO NOTES")
    else:
        print(a, b, c)
        stock = [stock[0] - a, stock[1] - b, stock[2] - c]
        spent[card] = spent.get(card, 0) + value
