stock = list(map(int, input().split()))
today: dict[int, int] = {}
for _ in range(int(input())):
    word, *rest = input().split()
    values = list(map(int, rest))
    if word == "DAY":
        today = {}
    elif word == "LOAD":
        stock = [s + v for s, v in zip(stock, values)]
    else:
        card, amount = values
        ways = [(a, b, (amount - 50 * a - 20 * b) // 10) for a in range(11) for b in range((amount - 50 * a) // 20 + 1)]
        ways = [w for w in ways if all(x <= s for x, s in zip(w, stock))]
        if today.get(card, 0) + amount > 400:
            print("LIMIT")
        elif not ways:
            print("NO NOTES")
        else:
            best = min(ways, key=sum)
            stock = [s - x for s, x in zip(stock, best)]
            today[card] = today.get(card, 0) + amount
            print(*best)
