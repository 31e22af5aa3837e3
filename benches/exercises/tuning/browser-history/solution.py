def main() -> None:
    history = ["home"]
    at = 0
    for _ in range(int(input())):
        command, argument = input().split()
        if command == "visit":
            if argument != history[at]:
                del history[at + 1 :]
                history.append(argument)
                at += 1
        elif command == "back":
            at = max(0, at - int(argument))
            print(history[at])
        else:
            at = min(len(history) - 1, at + int(argument))
            print(history[at])
    print(len(history))


main()
