n50, n20, n10 = map(int, input().split())
used = [0] * 21
for _ in range(int(input())):
    p = input().split()
    if p[0] == "DAY":
        used = [0] * 21
    elif p[0] == "LOAD":
        n50 += int(p[1])
        n20 += int(p[2])
        n10 += int(p[3])
    else:
        card, v = int(p[1]), int(p[2])
        a = min(n50, v // 50)
        b = min(n20, (v - 50 * a) // 20)
        c = (v - 50 * a - 20 * b) // 10
        if used[card] + v > 400:
            print("LIMIT")
        elif c > n10:
            print("NO NOTES")
        else:
            n50, n20, n10 = n50 - a, n20 - b, n10 - c
            used[card] += v
            print(a, b, c)
