a, b, c, d = (complex(*map(int, input().split())) for _ in range(4))


def product(u: complex, v: complex) -> complex:
    return u.conjugate() * v


p, q = c - a, d - b
crossing = product(p, q).real == 0
equal = product(p, p) == product(q, q)
if a + c == b + d:
    print([["parallelogram", "rhombus"], ["rectangle", "square"]][equal][crossing])
elif product(b - a, d - c).imag == 0 or product(c - b, a - d).imag == 0:
    print("trapezoid")
elif crossing and (product(p, b + d - 2 * a).imag == 0 or product(q, a + c - 2 * b).imag == 0):
    print("kite")
else:
    print("other")
