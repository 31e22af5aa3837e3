def dist(p: list[int], q: list[int]) -> int:
    return (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2


def parallel(p: list[int], q: list[int], r: list[int], s: list[int]) -> bool:
    return (q[0] - p[0]) * (s[1] - r[1]) == (q[1] - p[1]) * (s[0] - r[0])


A, B, C, D = [list(map(int, input().split())) for _ in range(4)]
ab, bc, cd, da = dist(A, B), dist(B, C), dist(C, D), dist(D, A)
if dist(A, C) == dist(B, D):
    print("square" if ab == bc == cd == da else "rectangle")
elif ab == bc == cd == da:
    print("rhombus")
elif ab == cd and bc == da:
    print("parallelogram")
elif parallel(A, B, C, D) or parallel(B, C, D, A):
    print("trapezoid")
elif ab == bc and cd == da or ab == da and bc == cd:
    print("kite")
else:
    print("other")
