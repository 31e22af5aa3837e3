def join(left: str, right: str) -> str:
    matched = 0
    for letter in left:
        if letter == right[matched]:
            matched += 1
        else:
            matched = 1 if letter == right[0] else 0
        if matched == len(right):
            return left
    return left + right[matched:]


a = input()
b = input()
first, second = sorted([join(a, b), join(b, a)])
print(first if len(first) <= len(second) else second)
