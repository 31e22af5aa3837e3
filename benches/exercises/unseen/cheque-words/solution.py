SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()
TENS = "zero ten twenty thirty forty fifty sixty seventy eighty ninety".split()


def group(n: int) -> str:
    hundreds, rest = divmod(n, 100)
    parts = []
    if hundreds:
        parts.append(SMALL[hundreds] + " hundred")
    if rest >= 20:
        parts.append(TENS[rest // 10] + ("-" + SMALL[rest % 10] if rest % 10 else ""))
    elif rest:
        parts.append(SMALL[rest])
    return " and ".join(parts)


amount = int(input())
words = []
for size, name in ((10**6, " million"), (1000, " thousand"), (1, "")):
    if amount // size % 1000:
        words.append(group(amount // size % 1000) + name)
print(*words, "euro" if amount == 1 else "euros")
