DIGIT = dict(zip("123456789", "one two three four five six seven eight nine".split()))
TEEN = dict(zip("0123456789", "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()))
TEN = dict(zip("23456789", "twenty thirty forty fifty sixty seventy eighty ninety".split()))
s = input().rjust(9, "0")
line = ""
for part, scale in ((s[:3], "million "), (s[3:6], "thousand "), (s[6:], "")):
    a, b, c = list(part)
    if a != "0":
        line += DIGIT[a] + " hundred "
        if b != "0":
            line += "and "
    if b == "1":
        line += TEEN[c] + " "
    elif b != "0":
        line += TEN[b] + (" " if c == "0" else "-" + DIGIT[c] + " ")
    elif c != "0":
        line += DIGIT[c] + " "
    if part != "000":
        line += scale
print(line + ("euro" if line == "one " else "euros"))
