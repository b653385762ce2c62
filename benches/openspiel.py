"""Prints OpenSpiel's nanoseconds a move for two of its own random bots on 5x5 squares, in process and untimed."""

import time

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

GAMES = 20_000
LINES = 60


def main() -> None:
    game = pyspiel.load_game("dots_and_boxes", {"num_rows": 5, "num_cols": 5})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    started = time.perf_counter()
    for seed in range(GAMES):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    print((time.perf_counter() - started) * 1e9 / (GAMES * LINES))


if __name__ == "__main__":
    main()
