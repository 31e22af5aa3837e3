input()
numbers: list[int] = [int(word) for word in input().split()]
print(sum(numbers))
