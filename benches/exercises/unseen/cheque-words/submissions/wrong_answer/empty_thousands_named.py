ones = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
        "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
tens = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def three(n: int) -> str:
    if n >= 100:
        return ones[n // 100] + " hundred" + (" and " + three(n % 100) if n % 100 else "")
    if n >= 20:
        return (tens[n // 10] + "-" + ones[n % 10]).strip("-")
    return ones[n]


n = int(input())
text = three(n % 1000)
if n >= 1000:
    text = three(n // 1000 % 1000) + " thousand " + text
if n >= 1000000:
    text = three(n // 1000000) + " million " + text
print(*text.split(), "euro" if n == 1 else "euros")
