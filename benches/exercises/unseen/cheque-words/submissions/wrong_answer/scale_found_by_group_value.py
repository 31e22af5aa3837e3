first = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
         "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
second = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
scales = [" million", " thousand", ""]
n = int(input())
groups = [n // 1000000, n // 1000 % 1000, n % 1000]
for g in groups:
    if g == 0:
        continue
    r = g % 100
    text = first[r] if r < 20 else (second[r // 10] + "-" + first[r % 10]).rstrip("-")
    if g >= 100:
        text = first[g // 100] + " hundred" + (" and " if r else "") + text
    print(text + scales[groups.index(g)], end=" ")
print("euro" if n == 1 else "euros")
