from collections.abc import Callable

OPS: dict[str, Callable[[int, int], int]] = {
    "ADD": lambda b, a: a + b, "SUB": lambda b, a: a - b, "MUL": lambda b, a: a * b, "DIV": lambda b, a: int(a / b)
}
stack: list[int] = []
for i in range(1, int(input()) + 1):
    op, *arg = input().split()
    new = stack[:]
    try:
        if op == "PUSH":
            new.append(int(arg[0]))
        elif op == "POP":
            new.pop()
        elif op == "DUP":
            new.append(new[-1])
        else:
            new.append(OPS[op](new.pop(), new.pop()))
        if len(new) > 16 or any(abs(x) > 10**6 for x in new):
            raise OverflowError
        stack = new
    except (IndexError, ArithmeticError):
        print("error", i)
print(*(stack if stack else ["empty"]))
