debt, rate, payment = (int(word.replace(".", "")) for word in input().split())


def interest(cents: int) -> int:
    return (cents * rate + 5000) // 10000


if interest(debt) >= payment:
    print("never")
else:
    for month in range(1, 361):
        debt += interest(debt)
        if debt <= payment:
            print(month, f"{debt // 100}.{debt % 100:02}")
            break
        debt -= payment
    else:
        print("too long")
