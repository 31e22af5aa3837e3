def lengths(year: int) -> list[int]:
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


def main() -> None:
    day, month, year = map(int, input().split())
    number = sum(lengths(year)[: month - 1]) + day + int(input())
    while number >= sum(lengths(year)):
        number -= sum(lengths(year))
        year += 1
    month = 1
    for length in lengths(year):
        if number <= length:
            break
        number -= length
        month += 1
    print("%02d/%02d/%d" % (number, month, year))


main()
