"""Ringside's kit for Python. It speaks the line protocol and keeps the board, so a strategy only chooses its moves.

Subclass `DotsStrategy` or `Hunter`, write `choose`, and pass the class to `run`. A `Hider` has `hide` instead, and one
`run` may take classes of both roles. What you print is kept as output.
"""

from __future__ import annotations

import operator
import os
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

# Standard output is for the host alone, so from here on whatever is printed goes to standard error.
sys.stdout.flush()
_ANSWERS = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
sys.stdout = sys.stderr

UNNAMED = -3
UNKNOWN = -2
MISS = -1


class Board:
    """A game of Dots. Lines are numbered horizontals first, and squares in reading order."""

    def __init__(self, rules: dict[str, str]) -> None:
        self.rows = int(rules["rows"])  # in dots
        self.cols = int(rules["cols"])
        self.beside = _squares_beside(self.rows, self.cols)  # for each line, its one or two squares
        self.sides = [0] * ((self.rows - 1) * (self.cols - 1))  # for each square, how many are drawn
        self.free = list(range(len(self.beside)))  # the lines not yet drawn, in order
        self.history: list[int] = []
        self.my_squares = 0
        self.their_squares = 0

    def completes(self, line: int) -> int:
        """How many squares a free line would complete."""
        return [self.sides[square] for square in self.beside[line]].count(3)

    def is_safe(self, line: int) -> bool:
        """Whether a free line would be no square's third or fourth side."""
        return max([self.sides[square] for square in self.beside[line]]) < 2

    def _draw(self, line: int) -> int:
        completed = self.completes(line)
        self.free.remove(line)
        self.history.append(line)
        for square in self.beside[line]:
            self.sides[square] += 1
        return completed

    def _hear(self, line: int) -> None:
        self.their_squares += self._draw(line)


@cache
def _squares_beside(rows: int, cols: int) -> tuple[tuple[int, ...], ...]:
    across = rows * (cols - 1)
    beside: list[tuple[int, ...]] = [()] * (across + (rows - 1) * cols)
    for square in range((rows - 1) * (cols - 1)):
        left = across + square + square // (cols - 1)
        for line in (square, square + cols - 1, left, left + 1):
            beside[line] += (square,)
    return tuple(beside)


class Sea:
    """A game of Battleship as the hunter sees it. A cell is `row * cols + col`, and a ship is its index in the fleet."""

    def __init__(self, rules: dict[str, str]) -> None:
        self.rows = int(rules["rows"])
        self.cols = int(rules["cols"])
        self.diagonal = rules["diagonal"] == "1"
        self.lengths = [int(length) for length in rules["lengths"].split(",")]
        self.letters = rules["letters"]
        self.reveal = rules.get("reveal", "ship")  # which shots name their ship: "ship", "sunk" or "hit"
        # For each cell: UNKNOWN, MISS, the ship that was hit, or UNNAMED for a hit whose ship is not known.
        self.marks = [UNKNOWN] * (self.rows * self.cols)
        # For each ship. Where hits are unnamed, it has none until it is known to have sunk.
        self.hits = [0] * len(self.lengths)
        self.last_shot: int | None = None
        self._unhit = sum(self.lengths)
        self._sunk: dict[int, list[range]] = {}  # under "sunk", the ways in which each sunk ship can have lain

    def unknown_cells(self) -> list[int]:
        return [cell for cell, mark in enumerate(self.marks) if mark == UNKNOWN]

    def afloat(self) -> list[int]:
        """The ships that are not known to have sunk."""
        return [ship for ship, length in enumerate(self.lengths) if self.hits[ship] < length]

    def open_hits(self) -> list[int]:
        """The hits that may belong to a ship afloat."""
        open_marks = {UNNAMED, *self.afloat()} if self._unhit else set()
        return [cell for cell, mark in enumerate(self.marks) if mark in open_marks]

    def placements(self, ship: int) -> list[range]:
        """The cells of each way that the ship can still lie: over all of its hits, and over no miss or other ship."""
        if ship in self._sunk:
            return list(self._sunk[ship])
        return self._fitting(ship, _placements(self.rows, self.cols, self.diagonal, self.lengths[ship]))

    def placements_over(self, cell: int) -> list[range]:
        """The ways that cover the cell, among the placements of each ship afloat."""
        return [cells for ship in self.afloat() for cells in self._fitting(ship, self._covering(ship, cell))]

    def _covering(self, ship: int, cell: int) -> list[range]:
        return _placements_by_cell(self.rows, self.cols, self.diagonal, self.lengths[ship])[cell]

    def _fitting(self, ship: int, ways: list[range]) -> list[range]:
        fitting = []
        for cells in ways:
            marks = self.marks[cells.start : cells.stop : cells.step]
            unknown = marks.count(UNKNOWN)
            if self.reveal == "ship":
                fits = unknown == len(marks) - self.hits[ship] and marks.count(ship) == self.hits[ship]
            else:
                fits = unknown + marks.count(UNNAMED) == len(marks) and (unknown > 0 or self.reveal == "hit")
            if fits:
                fitting.append(cells)
        return fitting

    def _hear(self, news: int) -> None:
        self.last_shot = cell = news & 0xFFFF
        if self.marks[cell] != UNKNOWN:
            return
        named = news >> 16 & 0xFF
        self.marks[cell] = ship = UNNAMED if named == 0xFF else named - 1
        if ship == MISS:
            return
        self._unhit -= 1
        if self.reveal == "ship":
            self.hits[ship] += 1
        elif ship != UNNAMED:
            self._sink(ship, cell)
        if not self._unhit:
            self.hits[:] = self.lengths

    def _sink(self, ship: int, cell: int) -> None:
        self.hits[ship] = self.lengths[ship]
        self._sunk[ship] = self._covering(ship, cell)
        # A hit that gets a name rules out ways of the other ships, which may name more hits.
        while any(self._name_sure_hits(sunk) for sunk in self._sunk):
            pass

    def _name_sure_hits(self, ship: int) -> bool:
        """Names each hit that lies under every way of a sunk ship, and tells whether there was any."""
        ways = [cells for cells in self._sunk[ship] if all(self.marks[cell] in (ship, UNNAMED) for cell in cells)]
        self._sunk[ship] = ways
        sure = [cell for cell in ways[0] if self.marks[cell] == UNNAMED and all(cell in cells for cells in ways)]
        for cell in sure:
            self.marks[cell] = ship
        return bool(sure)


@cache
def _placements(rows: int, cols: int, diagonal: bool, length: int) -> list[range]:
    directions = [(0, 1), (1, 0), (1, 1), (1, -1)] if diagonal else [(0, 1), (1, 0)]
    placements = []
    for down, right in directions:
        step = down * cols + right
        for start in range((rows - down * (length - 1)) * cols):
            if 0 <= start % cols + right * (length - 1) < cols:
                placements.append(range(start, start + step * length, step))
    return placements


@cache
def _placements_by_cell(rows: int, cols: int, diagonal: bool, length: int) -> list[list[range]]:
    by_cell: list[list[range]] = [[] for _ in range(rows * cols)]
    for cells in _placements(rows, cols, diagonal, length):
        for cell in cells:
            by_cell[cell].append(cells)
    return by_cell


class _Param(NamedTuple):
    default: float
    low: float
    high: float
    about: str


Number = TypeVar("Number", int, float)
_Item = TypeVar("_Item")
View = TypeVar("View", Board, Sea)


def param(default: Number, low: Number, high: Number, about: str = "") -> Number:
    """Declares a number that a config can set and `tune` can search: in the class, write `depth = param(3, 1, 10)`."""
    return cast(Number, _Param(default, low, high, about))


class Strategy(Generic[View]):
    """One game's player. Many games are open at once, so keep all that is about a game in `self`.

    The class's docstring describes the strategy in `ringside list`.
    """

    name: ClassVar[str] = "strategy"
    interleave: ClassVar[bool] = True  # Turn this off if a game lives in global variables.
    any_reveal: ClassVar[bool] = False  # Turn this on if a hunter expects UNNAMED hits.
    _game: ClassVar[str]
    _view: View

    seat: int  # Seat 0 moves first.
    seed: int
    random: random.Random  # Take all chance from this, and any game can be played again.
    limit_ns: int
    penalty_per_ms: float
    _used_ns = "0"

    @classmethod
    def open(cls, data: bytes | None) -> None:
        """Is called once before any game, off the clock, with the bytes of the config's `data` file."""

    def begin(self, view: View, /) -> None:
        """Is called at the start of the game."""

    def choose(self, view: View, /) -> int:
        """Returns one line or one cell. In Dots it is called again if that line completes a square."""
        raise NotImplementedError("a strategy needs a method `choose`")

    def end(self, view: View, /) -> None:
        """Is called at the end of the game."""

    @property
    def used_ns(self) -> int:
        """What this game had been charged when the turn began."""
        return int(self._used_ns)

    def _turn(self) -> str:
        raise NotImplementedError


def _whole(move: int, method: str = "choose") -> int:
    try:
        return operator.index(move)
    except TypeError:
        raise TypeError(f"`{method}` returned {move!r}, which is no whole number") from None


class DotsStrategy(Strategy[Board]):
    _game = "dots"

    def _turn(self) -> str:
        board = self._view
        lines = []
        while board.free:
            line = _whole(self.choose(board))
            lines.append(str(line))
            # A line that is not free ends the turn, and the referee says what is wrong with it.
            completed = board._draw(line) if line in board.free else 0
            board.my_squares += completed
            if not completed:
                break
        return " ".join(lines)


class Hunter(Strategy[Sea]):
    _game = "battleship"

    def _turn(self) -> str:
        return str(_whole(self.choose(self._view)))


class Hider(Strategy[Sea]):
    """Places the fleet of one board. Its sea is empty, so `sea.placements(ship)` has every way for a ship to lie."""

    _game = "battleship-hider"
    any_reveal = True

    def hide(self, sea: Sea, /) -> Iterable[Iterable[int]]:
        """Returns the cells of each ship, in the fleet's order."""
        raise NotImplementedError("a hider needs a method `hide`")

    def _turn(self) -> str:
        ships = _listed(self.hide(self._view))
        return " ".join(str(_whole(cell, "hide")) for cells in ships for cell in _listed(cells))


def _listed(items: Iterable[_Item]) -> Iterator[_Item]:
    try:
        return iter(items)
    except TypeError:
        wanted = "a list of cells for each ship, like [[0, 1], [20, 30, 40]]"
        raise TypeError(f"`hide` gave {items!r} in place of a list; return {wanted}") from None


# The host takes a longer silence for a single call that hangs.
_LONGEST_MESSAGE_NS = 20_000_000
# A longer call may have waited for a core.
_LONG_CALL_NS = 20_000


def run(*strategies: type[Strategy[Any]]) -> None:
    """Plays for Ringside until it hangs up. Each strategy needs a `name` of its own."""
    games: dict[str, Strategy[Any]] = {}
    for line in sys.stdin:
        if line.startswith("hello"):
            answer = "\n".join(["", "protocol 2", *map(_declaration, strategies), "ok"])
        elif line.startswith("open"):
            fields = _fields(line.split()[1:])
            strategy = _open(strategies, fields)
            clock = time.perf_counter_ns if fields["clock"] == "wall" else time.process_time_ns
            answer = "ok"
        else:
            answer = _make_calls(line, strategy, games, clock)
        # Half a line of output would otherwise arrive with a later call.
        sys.stderr.flush()
        _ANSWERS.write(answer + "\n")
        _ANSWERS.flush()


def _fields(words: list[str]) -> dict[str, str]:
    return dict(word.split("=", 1) for word in words)


def _declaration(strategy: type[Strategy[Any]]) -> str:
    about = (strategy.__doc__ or "").strip().partition("\n")[0]
    lines = [f"strategy {strategy._game} {'_'.join(strategy.name.split())} {about}"]
    for name in dir(strategy):
        value = getattr(strategy, name)
        if isinstance(value, _Param):
            kind = "integer" if all(isinstance(number, int) for number in value[:3]) else "number"
            lines.append(f"param {name} {kind} {value.default} {value.low} {value.high} {value.about}")
    return "\n".join(lines + ["interleave"] * strategy.interleave + ["any_reveal"] * strategy.any_reveal)


def _open(strategies: tuple[type[Strategy[Any]], ...], fields: dict[str, str]) -> type[Strategy[Any]]:
    start = f"strategy {fields['game']} {fields['strategy']} "
    strategy = next(one for one in strategies if _declaration(one).startswith(start))
    for key, text in fields.items():
        if key.startswith("params."):
            name = key.removeprefix("params.")
            is_integer = all(isinstance(number, int) for number in getattr(strategy, name)[:3])
            setattr(strategy, name, int(text) if is_integer else float(text))
    data = None
    if "data" in fields:
        with open(fields["data"], "rb") as file:
            data = file.read()
    strategy.open(data)
    return strategy


def _begin(strategy: type[Strategy[Any]], fields: dict[str, str]) -> Strategy[Any]:
    game = strategy()
    game.seat = int(fields["seat"])
    game.seed = int(fields["seed"])
    game.random = random.Random(game.seed)
    game.limit_ns = int(fields["limit_ns"])
    game.penalty_per_ms = float(fields["penalty_per_ms"])
    game._view = Board(fields) if strategy._game == "dots" else Sea(fields)
    game.begin(game._view)
    return game


def _end(game: Strategy[Any], used_ns: str, last_news: list[str]) -> None:
    game._used_ns = used_ns
    for news in last_news:
        game._view._hear(int(news))
    game.end(game._view)


def _make_calls(
    line: str, strategy: type[Strategy[Any]], games: dict[str, Strategy[Any]], charged_clock: Callable[[], int]
) -> str:
    answers = []
    # The charged clock is costly to read, so short calls go by the wall clock.
    wall_clock = time.perf_counter_ns
    charged = charged_clock()
    began = wall_clock()
    deadline = began + _LONGEST_MESSAGE_NS
    for call in line.split(";"):
        words = call.split()
        if words[0] == "play":
            game = games[words[1]]
            game._used_ns = words[2]
            for news in words[3:]:
                game._view._hear(int(news))
            answer = game._turn()
        elif words[0] == "begin":
            games[words[1]] = _begin(strategy, _fields(words[2:]))
            answer = "ok"
        else:
            _end(games.pop(words[1]), words[2], words[4:])
            answer = "ok"
        ended = wall_clock()
        took = ended - began
        if took > _LONG_CALL_NS:
            took = max(0, charged_clock() - charged)
        charged += took
        answers.append(f"{took} {answer}")
        began = ended
        if ended > deadline:
            break
    # This reading brings the host's view of the clock up to date.
    charged_clock()
    return ";".join(answers)
