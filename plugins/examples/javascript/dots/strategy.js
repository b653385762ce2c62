const { DotsStrategy, run } = require("./ringside.js");

class Mine extends DotsStrategy {
  static title = "my_strategy";
  static about = "Takes a square if it can, and else tries to give none away";

  /** @param {import("./ringside.js").Board} board */
  choose(board) {
    const completing = board.free.filter((line) => board.completes(line) > 0);
    const safe = board.free.filter((line) => board.isSafe(line));
    return this.random.pick(completing.length ? completing : safe.length ? safe : board.free);
  }
}

run(Mine);
