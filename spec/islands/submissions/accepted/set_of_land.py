def main() -> None:
    rows, columns = map(int, input().split())
    grid = [input() for _ in range(rows)]
    land = {(i, j) for i in range(rows) for j in range(columns) if grid[i][j] == "#"}
    islands = 0
    while land:
        islands += 1
        stack: list[tuple[int, int]] = [land.pop()]
        while stack:
            i, j = stack.pop()
            for cell in (i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1):
                if cell in land:
                    land.remove(cell)
                    stack.append(cell)
    print(islands)


main()
