from datetime import date


def unlucky(y: int, m: int) -> bool:
    return date(y, m, 13).weekday() == 4


y, m, d = map(int, input().split())
y2, m2, d2 = map(int, input().split())
count = 0
if d <= 13 and unlucky(y, m):
    count += 1
while (y, m) != (y2, m2):
    m += 1
    if m == 13:
        y, m = y + 1, 1
    if unlucky(y, m) and ((y, m) != (y2, m2) or d2 >= 13):
        count += 1
print(count)
