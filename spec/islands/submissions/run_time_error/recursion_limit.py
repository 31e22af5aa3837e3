# Mistake: a long island takes the fill past Python's 1000 nested calls. Fewest words: 7
rows, columns = map(int, input().split())
grid = [list(input()) for _ in range(rows)]


def sink(i: int, j: int) -> None:
    if 0 <= i < rows and 0 <= j < columns and grid[i][j] == "#":
        grid[i][j] = "."
        sink(i, j + 1)
        sink(i, j - 1)
        sink(i + 1, j)
        sink(i - 1, j)


islands = 0
for row in range(rows):
    for column in range(columns):
        if grid[row][column] == "#":
            islands += 1
            sink(row, column)
print(islands)
