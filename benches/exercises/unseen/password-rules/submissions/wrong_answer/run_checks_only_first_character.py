def check(p: str, name: str) -> str:
    if len(p) < 8:
        return "short"
    kinds = set()
    for c in p:
        kinds.add("d" if c.isdigit() else "u" if c.isupper() else "l" if c.islower() else "s")
    if len(kinds) < 3:
        return "plain"
    for c in p:
        if c * 3 in p:
            return "repeat"
    p = p.lower()
    for c in p:
        if c.isalnum() and c + chr(ord(c) + 1) + chr(ord(c) + 2) in p:
            return "run"
    return "name" if name in p else "ok"


name = input()
for _ in range(int(input())):
    print(check(input(), name))
