s = input()
border = [0] * (len(s) + 1)
b = 0
for i in range(1, len(s)):
    while b and s[i] != s[b]:
        b = border[b]
    if s[i] == s[b]:
        b += 1
    border[i + 1] = b
length = len(s)
while 2 * border[length] >= length:
    length = border[length]
print(length)
