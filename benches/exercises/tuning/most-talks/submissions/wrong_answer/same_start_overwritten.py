def main() -> None:
    end_of: dict[int, int] = {}
    for _ in range(int(input())):
        start, end = map(int, input().split())
        end_of[start] = end
    free_at = 0
    attended = 0
    for start in sorted(end_of):
        if start >= free_at:
            attended += 1
            free_at = end_of[start]
        else:
            free_at = min(free_at, end_of[start])
    print(attended)


main()
