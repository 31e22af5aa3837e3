debt, rate, pay = [round(float(x) * 100) for x in input().split()]
if round(debt * rate / 10000) >= pay:
    print("never")
else:
    months = 0
    while debt > 0 and months <= 360:
        debt += round(debt * rate / 10000)
        last = min(debt, pay)
        debt -= last
        months += 1
    print("too long" if months > 360 else "%d %.2f" % (months, last / 100))
