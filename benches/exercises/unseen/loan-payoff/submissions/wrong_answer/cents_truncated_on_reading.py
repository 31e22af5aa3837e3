words = input().split()
debt = int(float(words[0]) * 100)
rate = int(float(words[1]) * 100)
payment = int(float(words[2]) * 100)
months = 1
owed = debt + (debt * rate + 5000) // 10000
if owed - payment >= debt:
    print("never")
else:
    while owed > payment and months < 361:
        owed -= payment
        owed += (owed * rate + 5000) // 10000
        months += 1
    if months == 361:
        print("too long")
    else:
        print(months, format(owed / 100, ".2f"))
