def join(left: str, right: str) -> str:
    if right in left:
        return left
    for size in range(1, min(len(left), len(right)) + 1):
        if left.endswith(right[:size]):
            return left + right[size:]
    return left + right


a = input()
b = input()
print(min(join(a, b), join(b, a), key=lambda s: (len(s), s)))
