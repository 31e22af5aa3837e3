points = [tuple(map(int, input().split())) for _ in range(4)]
w, h = [], []
for p, q in zip(points, points[1:] + points[:1]):
    w.append(abs(p[0] - q[0]))
    h.append(abs(p[1] - q[1]))
s = [w[i] ** 2 + h[i] ** 2 for i in range(4)]
diagonals = [(points[i][0] - points[i + 2][0]) ** 2 + (points[i][1] - points[i + 2][1]) ** 2 for i in (0, 1)]
if s[0] == s[2] and s[1] == s[3]:
    if diagonals[0] == diagonals[1]:
        name = "square" if s[0] == s[1] else "rectangle"
    else:
        name = "rhombus" if s[0] == s[1] else "parallelogram"
elif w[0] * h[2] == w[2] * h[0] or w[1] * h[3] == w[3] * h[1]:
    name = "trapezoid"
elif s[0] == s[1] and s[2] == s[3] or s[0] == s[3] and s[1] == s[2]:
    name = "kite"
else:
    name = "other"
print(name)
