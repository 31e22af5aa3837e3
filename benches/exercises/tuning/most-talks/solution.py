def main() -> None:
    talks: list[tuple[int, int]] = []
    for _ in range(int(input())):
        start, end = map(int, input().split())
        talks.append((start, end))
    talks.sort(key=lambda talk: talk[1])
    free_at = 0
    attended = 0
    for start, end in talks:
        if start >= free_at:
            attended += 1
            free_at = end
    print(attended)


main()
