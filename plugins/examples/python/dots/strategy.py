from ringside import Board, DotsStrategy, run


class Mine(DotsStrategy):
    """Takes a square if it can, and else tries to give none away"""

    name = "my_strategy"

    def choose(self, board: Board) -> int:
        return max(board.free, key=lambda line: (board.completes(line), board.is_safe(line), self.random.random()))


run(Mine)
