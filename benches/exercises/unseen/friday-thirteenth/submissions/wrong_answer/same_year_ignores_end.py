from datetime import date

y1, m1, d1 = map(int, input().split())
y2, m2, d2 = map(int, input().split())
total = 0
for y in range(y1, y2 + 1):
    first, last = 1, 12
    if y == y1:
        first = m1 if d1 <= 13 else m1 + 1
    elif y == y2:
        last = m2 if d2 >= 13 else m2 - 1
    for m in range(first, last + 1):
        if date(y, m, 13).isoweekday() == 5:
            total += 1
print(total)
