def is_leap(year: int) -> bool:
    return year % 4 == 0


def month_length(month: int, year: int) -> int:
    if month == 2:
        return 29 if is_leap(year) else 28
    return 30 if month in (4, 6, 9, 11) else 31


def main() -> None:
    day, month, year = map(int, input().split())
    day += int(input())
    while day > month_length(month, year):
        day -= month_length(month, year)
        month += 1
        if month == 13:
            month = 1
            year += 1
    print(f"{day:02}/{month:02}/{year}")


main()
