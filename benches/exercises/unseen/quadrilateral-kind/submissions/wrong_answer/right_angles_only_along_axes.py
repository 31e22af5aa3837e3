x, y = [], []
for _ in range(4):
    p, q = map(int, input().split())
    x.append(p)
    y.append(q)
s = [(x[i] - x[i - 1]) ** 2 + (y[i] - y[i - 1]) ** 2 for i in range(4)]
box = len(set(x)) == 2 and len(set(y)) == 2
one = (x[1] - x[0]) * (y[3] - y[2]) == (y[1] - y[0]) * (x[3] - x[2])
two = (x[2] - x[1]) * (y[3] - y[0]) == (y[2] - y[1]) * (x[3] - x[0])
if box and s[0] == s[1]:
    print("square")
elif box:
    print("rectangle")
elif min(s) == max(s):
    print("rhombus")
elif one and two:
    print("parallelogram")
elif one or two:
    print("trapezoid")
elif (s[0], s[2]) in ((s[1], s[3]), (s[3], s[1])):
    print("kite")
else:
    print("other")
