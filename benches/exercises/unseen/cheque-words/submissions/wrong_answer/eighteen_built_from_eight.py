units = "zero one two three four five six seven eight nine".split()
tens = "zero ten twenty thirty forty fifty sixty seventy eighty ninety".split()
special = {10: "ten", 11: "eleven", 12: "twelve", 13: "thirteen", 15: "fifteen"}
text = input()
digits = [int(c) for c in text.zfill(9)]
out = []
for i, scale in enumerate([["million"], ["thousand"], []]):
    h, t, u = digits[3 * i:3 * i + 3]
    if h:
        out += [units[h], "hundred"]
        if t or u:
            out.append("and")
    if t == 1:
        out.append(special.get(10 + u, units[u] + "teen"))
    elif t and u:
        out.append(tens[t] + "-" + units[u])
    elif t or u:
        out.append(tens[t] if t else units[u])
    if h or t or u:
        out += scale
print(*out, "euro" if text == "1" else "euros")
