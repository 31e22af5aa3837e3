def slope(p: list[int], q: list[int]) -> float:
    if p[0] == q[0]:
        return 0
    return (q[1] - p[1]) / (q[0] - p[0])


def side(p: list[int], q: list[int]) -> int:
    return (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2


a, b, c, d = [[int(t) for t in input().split()] for _ in range(4)]
if side(a, b) == side(c, d) and side(b, c) == side(a, d):
    if side(a, c) == side(b, d):
        print("square" if side(a, b) == side(b, c) else "rectangle")
    else:
        print("rhombus" if side(a, b) == side(b, c) else "parallelogram")
elif slope(a, b) == slope(c, d) or slope(b, c) == slope(a, d):
    print("trapezoid")
elif side(a, b) == side(b, c) and side(c, d) == side(d, a):
    print("kite")
elif side(a, b) == side(a, d) and side(c, d) == side(c, b):
    print("kite")
else:
    print("other")
