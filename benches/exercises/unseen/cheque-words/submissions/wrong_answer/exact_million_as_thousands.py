A = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
     "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
B = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def words(n: int) -> list[str]:
    if n > 1000000:
        return words(n // 1000000) + ["million"] + words(n % 1000000)
    if n > 999:
        return words(n // 1000) + ["thousand"] + words(n % 1000)
    if n > 99:
        return [A[n // 100], "hundred"] + (["and"] if n % 100 else []) + words(n % 100)
    if n > 19:
        return [B[n // 10] + "-" + A[n % 10]] if n % 10 else [B[n // 10]]
    return [A[n]] if n else []


n = int(input())
print(" ".join(words(n)), "euros" if n != 1 else "euro")
