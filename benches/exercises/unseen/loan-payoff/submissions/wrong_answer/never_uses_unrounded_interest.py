def solve(debt: int, rate: int, payment: int) -> str:
    if debt * rate / 10000 >= payment:
        return "never"
    payments: list[int] = []
    while debt:
        if len(payments) == 360:
            return "too long"
        whole, part = divmod(debt * rate, 10000)
        debt += whole + (part >= 5000)
        payments.append(min(debt, payment))
        debt -= payments[-1]
    return f"{len(payments)} {payments[-1] / 100:.2f}"


print(solve(*[int(x.replace(".", "")) for x in input().split()]))
