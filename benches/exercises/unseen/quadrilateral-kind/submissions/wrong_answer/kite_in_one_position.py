pts = [tuple(map(int, input().split())) for _ in range(4)]
v = [(pts[i][0] - pts[i - 1][0], pts[i][1] - pts[i - 1][1]) for i in range(4)]
size = [x * x + y * y for x, y in v]
right = all(v[i][0] * v[i - 1][0] + v[i][1] * v[i - 1][1] == 0 for i in range(4))
pairs = sum(v[i][0] * v[i + 2][1] == v[i][1] * v[i + 2][0] for i in range(2))
kind = "other"
if size[0] == size[1] and size[2] == size[3]:
    kind = "kite"
if pairs == 1:
    kind = "trapezoid"
if pairs == 2:
    kind = "parallelogram"
if len(set(size)) == 1:
    kind = "rhombus"
if right:
    kind = "square" if kind == "rhombus" else "rectangle"
print(kind)
