def join(left: str, right: str) -> str:
    text = right + "#" + left
    border = [0] * len(text)
    for i in range(1, len(text)):
        size = border[i - 1]
        while size and text[i] != text[size]:
            size = border[size - 1]
        border[i] = size + (text[i] == text[size])
    return left if len(right) in border else left + right[border[-1] :]


a = input()
b = input()
print(min((len(s), s) for s in (join(a, b), join(b, a)))[1])
