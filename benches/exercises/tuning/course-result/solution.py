def main() -> None:
    a, b, c = (round(float(mark) * 10) for mark in input().split())
    classes, attended = map(int, input().split())
    hundredths = 2 * a + 3 * b + 5 * c
    lowest = min(a, b, c)
    if attended * 4 < classes * 3:
        print("absent")
    elif hundredths >= 900 and lowest >= 80:
        print("distinction")
    elif hundredths >= 600 and lowest >= 30:
        print("pass")
    elif hundredths >= 400:
        print("resit")
    else:
        print("fail")


main()
