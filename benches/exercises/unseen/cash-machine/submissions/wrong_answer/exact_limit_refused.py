from typing import Optional


def find(v: int, a_max: int, b_max: int, c_max: int) -> Optional[tuple[int, int, int]]:
    a = min(a_max, v // 50)
    while a >= 0:
        b = min(b_max, (v - 50 * a) // 20)
        c = (v - 50 * a - 20 * b) // 10
        if c <= c_max:
            return a, b, c
        a -= 1
    return None


x, y, z = map(int, input().split())
daily = [0] * 21
for _ in range(int(input())):
    p = input().split()
    if len(p) == 1:
        daily = [0] * 21
    elif len(p) == 4:
        x, y, z = x + int(p[1]), y + int(p[2]), z + int(p[3])
    elif daily[int(p[1])] + int(p[2]) < 400:
        notes = find(int(p[2]), x, y, z)
        if notes:
            x, y, z = x - notes[0], y - notes[1], z - notes[2]
            daily[int(p[1])] += int(p[2])
            print(*notes)
        else:
            print("NO NOTES")
    else:
        print("LIMIT")
