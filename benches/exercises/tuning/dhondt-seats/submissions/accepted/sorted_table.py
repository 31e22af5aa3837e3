from fractions import Fraction

n, seats = map(int, input().split())
votes: list[int] = list(map(int, input().split()))
table = sorted(
    (-Fraction(v, d), v, i)
    for i, v in enumerate(votes)
    if Fraction(v, sum(votes)) >= Fraction(5, 100)
    for d in range(1, seats + 1)
)
winners = [i for _, _, i in table[:seats]]
print(*(winners.count(i) for i in range(n)))
