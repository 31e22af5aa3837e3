from datetime import date

first = date(*map(int, input().split()))
last = date(*map(int, input().split()))
days = [date(y, m, 13) for y in range(first.year, last.year + 1) for m in range(1, 13)]
print(sum(first <= d <= last and d.weekday() == 4 for d in days))
