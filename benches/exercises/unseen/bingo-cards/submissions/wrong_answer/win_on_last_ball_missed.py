def complete(card: list[list[str]], drawn: list[str]) -> bool:
    marks = [[x in drawn for x in row] for row in card]
    size = len(card)
    if any(all(row) for row in marks) or any(all(col) for col in zip(*marks)):
        return True
    return all(marks[i][i] for i in range(size)) or all(marks[size - 1 - i][i] for i in range(size))


k, n = map(int, input().split())
cards = [[input().split() for _ in range(n)] for _ in range(k)]
m = int(input())
balls = input().split()
answer = "nobody"
for count in range(m):
    winners = [str(i + 1) for i in range(k) if complete(cards[i], balls[:count])]
    if winners:
        answer = str(count) + "\n" + " ".join(winners)
        break
print(answer)
