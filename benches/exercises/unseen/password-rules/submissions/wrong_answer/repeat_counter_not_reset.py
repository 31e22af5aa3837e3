user = input()
for _ in range(int(input())):
    p = input()
    q = p.lower()
    same = rising = longest = 1
    for i in range(1, len(p)):
        if p[i] == p[i - 1]:
            same += 1
        if q[i - 1:i + 1].isalnum() and ord(q[i]) == ord(q[i - 1]) + 1:
            rising += 1
        else:
            rising = 1
        longest = max(longest, rising)
    kinds = (p != p.upper()) + (p != q) + any(c.isdigit() for c in p) + (not p.isalnum())
    if len(p) < 8:
        print("short")
    elif kinds < 3:
        print("plain")
    elif same >= 3:
        print("repeat")
    elif longest >= 3:
        print("run")
    elif user in q:
        print("name")
    else:
        print("ok")
