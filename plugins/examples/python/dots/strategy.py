import random
import sys


class Board:
    def __init__(self, rows: int, cols: int, seed: int) -> None:
        across = rows * (cols - 1)
        self.free = list(range(across + (rows - 1) * cols))
        # For each line the squares beside it, and for each square how many of its sides are drawn.
        self.beside: list[list[int]] = [[] for _ in self.free]
        self.sides = [0] * ((rows - 1) * (cols - 1))
        for square in range(len(self.sides)):
            left = across + square + square // (cols - 1)
            for line in (square, square + cols - 1, left, left + 1):
                self.beside[line].append(square)
        random.Random(seed).shuffle(self.free)

    def draw(self, line: int) -> None:
        self.free.remove(line)
        for square in self.beside[line]:
            self.sides[square] += 1

    def worth(self, line: int) -> int:
        """2 if a free line completes a square, 1 if it is safe, and 0 if it gives one away."""
        most = max(self.sides[square] for square in self.beside[line])
        return 2 if most == 3 else int(most < 2)

    def play(self, news: list[int]) -> list[int]:
        """A turn goes on for as long as its lines complete squares."""
        for line in news:
            self.draw(line)
        turn: list[int] = []
        completes = True
        while completes and self.free:
            turn.append(max(self.free, key=self.worth))
            completes = self.worth(turn[-1]) == 2
            self.draw(turn[-1])
        return turn


def main() -> None:
    """Speaks Ringside's line protocol. Print anything else to standard error."""
    for line in sys.stdin:
        request, *words = line.split()
        fields = dict(word.split("=", 1) for word in words)
        if request == "hello":
            print("strategy dots my_strategy Takes a square if it can, and else tries to give none away")
        elif request == "begin":
            game = Board(int(fields["rows"]), int(fields["cols"]), int(fields["seed"]))
        elif request == "play":
            news = [int(word) for word in fields["news"].split(",") if word]
            print(*game.play(news), flush=True)
            continue
        print("ok", flush=True)


if __name__ == "__main__":
    main()
