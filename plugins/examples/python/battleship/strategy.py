import random
import sys


class Sea:
    def __init__(self, rows: int, cols: int, seed: int) -> None:
        self.cols = cols
        cells = [(row, col) for row in range(rows) for col in range(cols)]
        random.Random(seed).shuffle(cells)
        # For each cell that is not yet shot, how many hits it is beside.
        self.promise = dict.fromkeys(cells, 0)

    def hear(self, shot: int) -> None:
        cell, ship, sunk = shot & 0xFFFF, shot >> 16 & 0xFF, shot >> 24 & 1
        row, col = divmod(cell, self.cols)
        del self.promise[row, col]
        if ship and not sunk:
            for near in ((row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1)):
                if near in self.promise:
                    self.promise[near] += 1

    def play(self, news: list[int]) -> list[int]:
        for shot in news:
            self.hear(shot)
        row, col = max(self.promise, key=self.promise.__getitem__)
        return [row * self.cols + col]


def main() -> None:
    """Speaks Ringside's line protocol. Print anything else to standard error."""
    for line in sys.stdin:
        request, *words = line.split()
        fields = dict(word.split("=", 1) for word in words)
        if request == "hello":
            print("strategy battleship my_strategy Sweeps the sea, and shoots around each hit")
        elif request == "begin":
            game = Sea(int(fields["rows"]), int(fields["cols"]), int(fields["seed"]))
        elif request == "play":
            news = [int(word) for word in fields["news"].split(",") if word]
            print(*game.play(news), flush=True)
            continue
        print("ok", flush=True)


if __name__ == "__main__":
    main()
