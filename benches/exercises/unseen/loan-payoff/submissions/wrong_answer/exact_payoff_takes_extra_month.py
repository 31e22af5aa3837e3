d, r, p = (round(100 * float(x)) for x in input().split())
start = d
n = 0
while d >= 0 and d <= start and n <= 360:
    d = (d * (10000 + r) + 5000) // 10000 - p
    n += 1
    if d == start:
        break
if d >= start:
    print("never")
elif n > 360:
    print("too long")
else:
    print(n, "{:.2f}".format((d + p) / 100))
