from ringside import Hunter, Sea, run


class Mine(Hunter):
    """Shoots at random, and finishes off what it hits"""

    name = "my_strategy"

    def choose(self, sea: Sea) -> int:
        wounded = [ship for ship in sea.afloat() if sea.hits[ship] > 0]
        suspects = {cell for ship in wounded for cells in sea.placements(ship) for cell in cells}
        return max(sea.unknown_cells(), key=lambda cell: (cell in suspects, self.random.random()))


run(Mine)
