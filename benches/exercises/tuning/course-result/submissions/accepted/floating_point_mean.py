def result(marks: list[float], attendance: float) -> str:
    if attendance < 0.75:
        return "absent"
    mean = marks[0] * 0.2 + marks[1] * 0.3 + marks[2] * 0.5
    if mean < 4:
        return "fail"
    if mean < 6 or any(mark < 3 for mark in marks):
        return "resit"
    if mean < 9 or any(mark < 8 for mark in marks):
        return "pass"
    return "distinction"


def main() -> None:
    marks = [float(word) for word in input().split()]
    classes, attended = map(int, input().split())
    print(result(marks, attended / classes))


main()
