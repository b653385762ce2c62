"""A hunter that never thinks, so that nearly all of its time is the kit's and the engine's."""

from ringside import Hunter, Sea, run


class Scan(Hunter):
    def choose(self, sea: Sea) -> int:
        return 0 if sea.last_shot is None else sea.last_shot + 1


run(Scan)
