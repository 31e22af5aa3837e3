import string

GROUPS = [string.ascii_lowercase, string.ascii_uppercase, string.digits, string.punctuation]
user = input()
for _ in range(int(input())):
    word = input()
    faults = []
    if len(word) < 8:
        faults.append("short")
    if len([g for g in GROUPS if set(g) & set(word)]) < 3:
        faults.append("plain")
    word = word.lower()
    pieces = [word[i - 2:i + 1] for i in range(2, len(word))]
    if any(len(set(x)) == 1 for x in pieces):
        faults.append("repeat")
    if any(x in GROUPS[0] or x in GROUPS[2] for x in pieces):
        faults.append("run")
    if user in word:
        faults.append("name")
    print(faults[0] if faults else "ok")
