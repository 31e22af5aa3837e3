from collections.abc import Iterator


def triples(s: str) -> Iterator[tuple[str, str, str]]:
    return zip(s, s[1:], s[2:])


user = input()
for _ in range(int(input())):
    p = input()
    rules = {
        "short": len(p) < 8,
        "plain": len({(c.islower(), c.isupper(), c.isdigit()) for c in p}) < 3,
        "repeat": any(a == b == c for a, b, c in triples(p)),
        "run": any((a + b + c).isalnum() and ord(a) + 1 == ord(b) == ord(c) - 1 for a, b, c in triples(p.lower())),
        "name": user in p.lower(),
        "ok": True,
    }
    print(next(word for word in rules if rules[word]))
