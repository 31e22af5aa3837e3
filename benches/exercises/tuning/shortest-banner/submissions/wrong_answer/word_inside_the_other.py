def join(left: str, right: str) -> str:
    for size in range(min(len(left), len(right)), 0, -1):
        if left.endswith(right[:size]):
            return left + right[size:]
    return left + right


a = input()
b = input()
print(min(join(a, b), join(b, a), key=lambda s: (len(s), s)))
