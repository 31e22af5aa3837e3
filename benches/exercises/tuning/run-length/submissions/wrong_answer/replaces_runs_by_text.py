import re


def main() -> None:
    word = input()
    packed = word
    for match in re.finditer(r"(.)\1+", word):
        run = match.group(0)
        packed = packed.replace(run, run[0] + str(len(run)))
    print(packed if len(packed) < len(word) else word)


main()
