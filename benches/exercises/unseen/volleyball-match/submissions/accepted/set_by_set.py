from typing import Optional


def play(rallies: str) -> Optional[str]:
    won = []
    for target in (25, 25, 25, 25, 15):
        a = b = 0
        while max(a, b) < target or abs(a - b) < 2:
            if a + b == len(rallies):
                return f"playing {a}-{b}"
            if rallies[a + b] == "A":
                a += 1
            else:
                b += 1
        print(f"{a}-{b}")
        rallies = rallies[a + b:]
        won.append("A" if a > b else "B")
        if won.count(won[-1]) == 3:
            return won[-1] + " wins"
    return None


print(play(input()))
