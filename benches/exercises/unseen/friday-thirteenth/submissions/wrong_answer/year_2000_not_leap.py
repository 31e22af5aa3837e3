start = tuple(map(int, input().split()))
end = tuple(map(int, input().split()))
weekday = 5
count = 0
for y in range(1900, end[0] + 1):
    feb = 29 if y % 4 == 0 and y % 100 != 0 else 28
    for m, length in enumerate([31, feb, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], 1):
        if weekday == 4 and start <= (y, m, 13) <= end:
            count += 1
        weekday = (weekday + length) % 7
print(count)
