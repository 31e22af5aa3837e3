def play() -> None:
    k, n = map(int, input().split())
    cards = []
    for _ in range(k):
        g = [input().split() for _ in range(n)]
        lines = [set(r) for r in g] + [set(c) for c in zip(*g)]
        lines.append({g[i][i] for i in range(n)})
        lines.append({g[i][n - i - 1] for i in range(n)})
        cards.append(lines)
    input()
    for turn, ball in enumerate(input().split(), 1):
        for number, lines in enumerate(cards, 1):
            for line in lines:
                line.discard(ball)
                if not line:
                    print(turn)
                    print(number)
                    return
    print("nobody")


play()
