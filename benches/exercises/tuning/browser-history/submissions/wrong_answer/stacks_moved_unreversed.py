def main() -> None:
    behind: list[str] = []
    ahead: list[str] = []
    current = "home"
    for _ in range(int(input())):
        command, argument = input().split()
        if command == "visit":
            if argument != current:
                behind.append(current)
                current = argument
                ahead.clear()
            continue
        source, target = (behind, ahead) if command == "back" else (ahead, behind)
        steps = min(int(argument), len(source))
        if steps > 0:
            moved = source[-steps:]
            del source[-steps:]
            target.append(current)
            target.extend(moved[1:])
            current = moved[0]
        print(current)
    print(len(behind) + 1 + len(ahead))


main()
