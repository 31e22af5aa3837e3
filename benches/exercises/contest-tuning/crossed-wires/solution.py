from collections import defaultdict


def positions(text: str) -> defaultdict[str, int]:
    masks: defaultdict[str, int] = defaultdict(int)
    for i, letter in enumerate(text):
        masks[letter] |= 1 << i
    return masks


a, b, tape = input(), input(), input()
in_a, in_b = positions(a), positions(b[::-1])
# Bit i is set if the tape so far can hold i letters of a, with the rest from b.
states = 1
for k, letter in enumerate(tape):
    from_b = in_b[letter] << k >> (len(b) - 1)
    states = (states & in_a[letter]) << 1 | states & from_b
print("YES" if states else "NO")
