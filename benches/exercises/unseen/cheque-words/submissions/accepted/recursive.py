names = "- one two three four five six seven eight nine ten eleven twelve".split()
names += [s + "teen" for s in "thir four fif six seven eigh nine".split()]
for stem in "twen thir for fif six seven eigh nine".split():
    names += [stem + "ty"] + [stem + "ty-" + unit for unit in names[1:10]]


def say(n: int) -> str:
    for size, word, link in ((10**6, " million", " "), (1000, " thousand", " "), (100, " hundred", " and ")):
        if n >= size:
            return say(n // size) + word + (link + say(n % size) if n % size else "")
    return names[n]


n = int(input())
print(say(n), "euros" if n > 1 else "euro")
