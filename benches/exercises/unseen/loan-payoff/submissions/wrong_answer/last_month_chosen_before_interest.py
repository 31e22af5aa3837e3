def grow(cents: int) -> int:
    return cents + (cents * rate + 5000) // 10000


balance, rate, instalment = [int(w[:-3]) * 100 + int(w[-2:]) for w in input().split()]
if grow(balance) - instalment >= balance:
    print("never")
else:
    full = 0
    while balance > instalment and full < 360:
        balance = grow(balance) - instalment
        full += 1
    if full == 360:
        print("too long")
    else:
        print(full + 1, "%d.%02d" % divmod(grow(balance), 100))
