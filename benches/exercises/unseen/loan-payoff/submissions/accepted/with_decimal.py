from decimal import ROUND_HALF_UP, Decimal

start, rate, payment = map(Decimal, input().split())
debt = start
paid: list[Decimal] = []
while debt > 0 and len(paid) <= 360:
    debt = (debt * (1 + rate / 100)).quantize(Decimal("0.01"), ROUND_HALF_UP)
    paid.append(min(debt, payment))
    debt -= paid[-1]
    if debt >= start:
        break
if debt >= start:
    print("never")
elif len(paid) > 360:
    print("too long")
else:
    print(len(paid), paid[-1])
