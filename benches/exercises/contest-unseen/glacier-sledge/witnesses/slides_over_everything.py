print(10, 100000, 100000)
print(1, 1, 10, 100000)
for _ in range(10):
    print("." * 100000)
