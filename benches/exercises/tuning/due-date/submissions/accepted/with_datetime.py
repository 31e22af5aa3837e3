from datetime import date, timedelta


def main() -> None:
    day, month, year = map(int, input().split())
    due = date(year, month, day) + timedelta(days=int(input()))
    print(due.strftime("%d/%m/%Y"))


main()
