from ringside import Hider, Sea, run


class Mine(Hider):
    """Puts each ship in any free place"""

    name = "my_strategy"

    def hide(self, sea: Sea) -> list[range]:
        layout: list[range] = []
        while len(layout) < len(sea.lengths):
            taken = {cell for cells in layout for cell in cells}
            free = [cells for cells in sea.placements(len(layout)) if taken.isdisjoint(cells)]
            # If the earlier ships have left no room for this one, start again.
            layout = [*layout, self.random.choice(free)] if free else []
        return layout


run(Mine)
