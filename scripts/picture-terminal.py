#!/usr/bin/env python3
"""Makes docs/images/terminal.svg: the screen of a real `ringside run --watch`, late in a game. Needs tmux.

Set RINGSIDE to use a binary as it is; otherwise a release build is made.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from html import escape
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
COLUMNS = 104
ROWS = 26
CELL_WIDTH = 9
CELL_HEIGHT = 18
MARGIN = 16
BACKGROUND = "#15191f"
FOREGROUND = "#d8dee6"
PALETTE = {3: "#e5b454", 6: "#4fc4d6", 9: "#f0716b", 10: "#7bd88f", 12: "#6c9ef8"}

# These are the numbers in a terminal's escape codes.
RESET = 0
BOLD = 1
DIM = 2
REVERSED = 7
SET_COLOUR = 38
DEFAULT_COLOUR = 39

CONFIG = """
name = "spring-open"
game = "dots"
seed = 2001
player = [{ name = "champion" }, { name = "chains" }, { name = "greedy" }, { name = "random" }]
dots = { sizes = ["8x10"] }
schedule = { rounds = 25 }
"""


def binary() -> Path:
    if "RINGSIDE" in os.environ:
        return Path(os.environ["RINGSIDE"]).resolve()
    subprocess.run(["cargo", "build", "--release"], cwd=PROJECT, check=True)
    return PROJECT / "target/release/ringside"


def capture(ringside: Path, folder: Path) -> str:
    """The screen, with its escape codes, once half of the squares of the game on show are taken."""
    (folder / "spring.toml").write_text(CONFIG)
    tmux = ["tmux", "-u", "-f", os.devnull, "-S", str(folder / "tmux")]
    watch = ["env", "NO_COLOR=", str(ringside), "run", "spring.toml", "--watch", "--stay"]
    subprocess.run([*tmux, "new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), *watch], cwd=folder, check=True)
    try:
        for _ in range(1200):
            screen = subprocess.check_output([*tmux, "capture-pane", "-p", "-e", "-N"], encoding="utf-8")
            if sum(int(count) for count in re.findall(r"(\d+) squares?", screen)) >= 32:
                return screen
            time.sleep(0.05)
        sys.exit("error: no game got far enough within a minute")
    finally:
        subprocess.run([*tmux, "kill-session"], check=False)


def spans(screen: str) -> Iterator[tuple[int, int, str, str, set[int]]]:
    """Each run of text, with its row, column, colour and attributes."""
    colour = FOREGROUND
    attributes: set[int] = set()
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for codes, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if text:
                yield row, column, text, colour, attributes
                column += len(text)
                continue
            numbers = (int(code or 0) for code in codes.split(";"))
            for number in numbers:
                if number == SET_COLOUR:
                    # The next number says that an index into the palette follows.
                    next(numbers)
                    colour = PALETTE[next(numbers)]
                elif number in (RESET, DEFAULT_COLOUR):
                    colour = FOREGROUND
                attributes = set() if number == RESET else attributes | {number}


def svg(screen: str) -> str:
    width = COLUMNS * CELL_WIDTH + 2 * MARGIN
    height = ROWS * CELL_HEIGHT + 2 * MARGIN
    extent = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {extent} {font}>',
        "<title>Live standings beside a game of Dots</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
    ]
    for row, column, text, colour, attributes in spans(screen):
        left = MARGIN + column * CELL_WIDTH
        top = MARGIN + row * CELL_HEIGHT
        if REVERSED in attributes:
            size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            parts.append(f'<rect x="{left}" y="{top}" {size} fill="{colour}"/>')
            colour = BACKGROUND
        weight = ' font-weight="bold"' if BOLD in attributes else ""
        opacity = ' opacity="0.6"' if DIM in attributes else ""
        # Each character is placed by itself, so that the columns line up in any font.
        places = " ".join(str(left + index * CELL_WIDTH) for index, symbol in enumerate(text) if symbol != " ")
        if places:
            symbols = escape(text.replace(" ", ""))
            parts.append(f'<text x="{places}" y="{top + 14}" fill="{colour}"{weight}{opacity}>{symbols}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        screen = capture(binary(), Path(folder))
    (PROJECT / "docs/images/terminal.svg").write_text(svg(screen), encoding="utf-8")


if __name__ == "__main__":
    main()
