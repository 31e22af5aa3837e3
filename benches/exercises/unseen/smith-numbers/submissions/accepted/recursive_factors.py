from math import isqrt


def factors(x: int) -> list[int]:
    for d in range(2, isqrt(x) + 1):
        if x % d == 0:
            return [d] + factors(x // d)
    return [x]


for _ in range(int(input())):
    text = input()
    found = factors(int(text))
    if len(found) == 1:
        print("neither" if text == "1" else "prime")
    elif sum(map(int, text)) == sum(int(c) for f in found for c in str(f)):
        print("smith")
    else:
        print("neither")
