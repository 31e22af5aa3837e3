k, n = map(int, input().split())
lines = []
for c in range(k):
    flat = [x for _ in range(n) for x in input().split()]
    own = [flat[i * n:i * n + n] for i in range(n)] + [flat[i::n] for i in range(n)]
    own += [flat[::n + 1], flat[n - 1:-1:n - 1]]
    lines += [(str(c + 1), set(line)) for line in own]
input()
drawn = set()
winners = set()
for ball in input().split():
    drawn.add(ball)
    winners = {name for name, line in lines if line <= drawn}
    if winners:
        break
if winners:
    print(len(drawn))
    print(" ".join(sorted(winners)))
else:
    print("nobody")
