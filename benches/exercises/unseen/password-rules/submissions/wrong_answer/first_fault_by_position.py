def judge(p: str) -> str:
    if len(p) < 8:
        return "short"
    lower = upper = digit = other = 0
    for c in p:
        if "a" <= c <= "z":
            lower = 1
        elif "A" <= c <= "Z":
            upper = 1
        elif "0" <= c <= "9":
            digit = 1
        else:
            other = 1
    if lower + upper + digit + other < 3:
        return "plain"
    for i in range(len(p) - 2):
        a, b, c = list(p[i:i + 3].lower())
        if p[i] == p[i + 1] == p[i + 2]:
            return "repeat"
        if a.isalnum() and c.isalnum() and ord(b) - ord(a) == 1 and ord(c) - ord(b) == 1:
            return "run"
    if p.lower().find(user) != -1:
        return "name"
    return "ok"


user = input()
for _ in range(int(input())):
    print(judge(input()))
