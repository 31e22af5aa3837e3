ALLOWED = range(-1000000, 1000000)
stack: list[int] = []
errors = []
n = int(input())
for i in range(1, n + 1):
    op, _, x = input().partition(" ")
    if op == "PUSH" and len(stack) != 16:
        stack.insert(0, int(x))
    elif op == "DUP" and len(stack) not in (0, 16):
        stack.insert(0, stack[0])
    elif op == "POP" and stack:
        del stack[0]
    elif op in ("ADD", "SUB", "MUL", "DIV") and len(stack) >= 2:
        b, a = stack[:2]
        results = {"ADD": a + b, "SUB": a - b, "MUL": a * b}
        if b != 0:
            results["DIV"] = int(a / b)
        if op in results and results[op] in ALLOWED:
            stack = [results[op]] + stack[2:]
        else:
            errors.append(i)
    else:
        errors.append(i)
for i in errors:
    print("error", i)
print(*(stack[::-1] if stack else ["empty"]))
