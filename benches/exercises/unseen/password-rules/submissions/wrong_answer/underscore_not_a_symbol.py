import re

RUNS = [s[i:i + 3] for s in ("abcdefghijklmnopqrstuvwxyz", "0123456789") for i in range(len(s) - 2)]
user = input()
for _ in range(int(input())):
    p = input()
    kinds = [k for k in (r"[a-z]", r"[A-Z]", r"\d", r"\W") if re.search(k, p)]
    if len(p) < 8:
        print("short")
    elif len(kinds) < 3:
        print("plain")
    elif re.search(r"(.)\1{2}", p):
        print("repeat")
    elif any(r in p.lower() for r in RUNS):
        print("run")
    elif re.search(user, p, re.I):
        print("name")
    else:
        print("ok")
