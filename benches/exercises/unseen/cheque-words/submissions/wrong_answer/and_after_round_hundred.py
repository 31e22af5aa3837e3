LOW = ("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
       "seventeen eighteen nineteen").split()
HIGH = "twenty thirty forty fifty sixty seventy eighty ninety".split()
n = int(input())
result = "euro" if n == 1 else "euros"
for scale in ["", "thousand ", "million "]:
    n, g = divmod(n, 1000)
    if g == 0:
        continue
    s = ""
    if g > 99:
        s = LOW[g // 100 - 1] + " hundred and "
        g %= 100
    if g > 19:
        s += HIGH[g // 10 - 2] + ("-" if g % 10 else " ")
        g %= 10
    if g > 0:
        s += LOW[g - 1] + " "
    result = s + scale + result
print(result)
