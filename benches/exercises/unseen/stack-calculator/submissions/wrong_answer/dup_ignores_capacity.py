from typing import Optional


def step(stack: list[int], words: list[str]) -> Optional[list[int]]:
    if words[0] == "PUSH":
        return stack + [int(words[1])] if len(stack) < 16 else None
    if not stack:
        return None
    if words[0] == "POP":
        return stack[:-1]
    if words[0] == "DUP":
        return stack + stack[-1:]
    if len(stack) == 1 or (words[0] == "DIV" and stack[-1] == 0):
        return None
    a, b = stack[-2:]
    r = int(a / b) if words[0] == "DIV" else {"ADD": a + b, "SUB": a - b, "MUL": a * b}[words[0]]
    return stack[:-2] + [r] if abs(r) <= 10**6 else None


stack: list[int] = []
for i in range(1, int(input()) + 1):
    after = step(stack, input().split())
    if after is None:
        print("error", i)
    else:
        stack = after
print(*(stack if stack else ["empty"]))
