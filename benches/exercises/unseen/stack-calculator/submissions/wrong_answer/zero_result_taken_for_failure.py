from typing import Optional


def calculate(op: str, a: int, b: int) -> Optional[int]:
    if op == "ADD":
        r = a + b
    elif op == "SUB":
        r = a - b
    elif op == "MUL":
        r = a * b
    elif b != 0:
        r = int(a / b)
    else:
        return None
    return r if -1000000 <= r <= 1000000 else None


pile: list[int] = []
for i in range(1, int(input()) + 1):
    p = input().split()
    before = len(pile)
    if p[0] == "POP":
        pile = pile[:-1]
    elif p[0] in ("PUSH", "DUP"):
        if before < 16:
            pile += [int(p[1])] if p[0] == "PUSH" else pile[-1:]
    elif before >= 2:
        result = calculate(p[0], pile[-2], pile[-1])
        if result:
            pile = pile[:-2] + [result]
    if len(pile) == before:
        print("error", i)
print(*(pile if pile else ["empty"]))
