def contains(text: str, word: str) -> bool:
    j = 0
    for c in text:
        if c == word[j]:
            j += 1
            if j == len(word):
                return True
        else:
            j = 0
    return False


user = input()
for _ in range(int(input())):
    p = input()
    q = p.lower()
    spots = range(len(p) - 2)
    kinds = any(map(str.islower, p)) + any(map(str.isupper, p)) + any(map(str.isdigit, p)) + (not p.isalnum())
    if len(p) <= 7:
        print("short")
    elif kinds <= 2:
        print("plain")
    elif any(p[i] == p[i + 1] == p[i + 2] for i in spots):
        print("repeat")
    elif any(q[i:i + 3] in "0123456789" or q[i:i + 3] in "abcdefghijklmnopqrstuvwxyz" for i in spots):
        print("run")
    else:
        print("name" if contains(q, user) else "ok")
