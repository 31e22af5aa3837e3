n, low, high = map(int, input().split())
levels: list[int] = list(map(int, input().split()))
ends = [i + 2 for i in range(n - 3) if max(levels[i : i + 3]) < low]
lengths: list[int] = []
day = 0
while day < n:
    if levels[day] >= high:
        end = next((e for e in ends if e > day), n)
        lengths.append(end - day)
        day = end
    day += 1
print(len(lengths), max(lengths, default=0))
