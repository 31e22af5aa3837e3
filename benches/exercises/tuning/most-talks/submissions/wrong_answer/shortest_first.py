def main() -> None:
    n = int(input())
    talks = [tuple(map(int, input().split())) for _ in range(n)]
    talks.sort(key=lambda talk: (talk[1] - talk[0], talk[0]))
    busy = bytearray(10**6)
    attended = 0
    for start, end in talks:
        if busy.find(1, start, end) == -1:
            busy[start:end] = b"\x01" * (end - start)
            attended += 1
    print(attended)


main()
