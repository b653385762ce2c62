from collections import Counter

from ringside import Hunter, Sea, run


class Mine(Hunter):
    """Shoots at random, and finishes off what it hits"""

    name = "my_strategy"
    any_reveal = True

    def choose(self, sea: Sea) -> int:
        promise = Counter(cell for hit in sea.open_hits() for cells in sea.placements_over(hit) for cell in cells)
        return max(sea.unknown_cells(), key=lambda cell: (promise[cell], self.random.random()))


run(Mine)
