BEFORE = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334]


def leaps(y: int) -> int:
    return y // 4 - y // 100 + y // 400


def number(y: int, m: int, d: int) -> int:
    n = 365 * (y - 1900) + leaps(y - 1) - leaps(1899) + BEFORE[m - 1] + d
    if m >= 2 and leaps(y) > leaps(y - 1):
        n += 1
    return n


a = list(map(int, input().split()))
b = list(map(int, input().split()))
count = 0
for y in range(a[0], b[0] + 1):
    for m in range(1, 13):
        if a <= [y, m, 13] <= b and number(y, m, 13) % 7 == 5:
            count += 1
print(count)
