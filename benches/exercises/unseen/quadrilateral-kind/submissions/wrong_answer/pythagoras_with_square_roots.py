from math import sqrt

P = [list(map(int, input().split())) for _ in range(4)]


def length(i: int, j: int) -> float:
    return sqrt((P[i][0] - P[j][0]) ** 2 + (P[i][1] - P[j][1]) ** 2)


def cross(i: int, j: int, k: int, l: int) -> int:
    return (P[j][0] - P[i][0]) * (P[l][1] - P[k][1]) - (P[j][1] - P[i][1]) * (P[l][0] - P[k][0])


a, b, c, d = length(0, 1), length(1, 2), length(2, 3), length(3, 0)
if a == c and b == d:
    if a * a + b * b == length(0, 2) ** 2:
        print("square" if a == b else "rectangle")
    else:
        print("rhombus" if a == b else "parallelogram")
elif cross(0, 1, 2, 3) == 0 or cross(1, 2, 3, 0) == 0:
    print("trapezoid")
elif (a == b and c == d) or (a == d and b == c):
    print("kite")
else:
    print("other")
