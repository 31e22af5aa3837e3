import calendar

y, m, d = map(int, input().split())
y2, m2, d2 = map(int, input().split())
first = y * 12 + m - 1
last = y2 * 12 + m2 - 1
if d >= 13:
    first += 1
if d2 < 13:
    last -= 1
count = 0
for k in range(first, last + 1):
    if calendar.weekday(k // 12, k % 12 + 1, 13) == calendar.FRIDAY:
        count += 1
print(count)
