VALUES = [50, 20, 10]
stock = list(map(int, input().split()))
history: list[list[int]] = []
for _ in range(int(input())):
    op, *words = input().split()
    args = [int(x) for x in words]
    if op == "DAY":
        history = []
    elif op == "LOAD":
        for i in range(3):
            stock[i] += args[i]
    elif sum(v for c, v in history if c == args[0]) + args[1] > 400:
        print("LIMIT")
    else:
        rest = args[1]
        given = []
        for i in range(3):
            k = min(stock[i], rest // VALUES[i])
            if i == 0 and k > 0 and stock[2] == 0 and (rest - 50 * k) % 20 != 0:
                k -= 1
            stock[i] -= k
            rest -= k * VALUES[i]
            given.append(k)
        if rest > 0:
            print("NO NOTES")
        else:
            history.append(args)
            print(*given)
