const { Hunter, UNKNOWN, run } = require("./ringside.js");

class Mine extends Hunter {
  static title = "my_strategy";
  static about = "Shoots at random, and finishes off what it hits";

  /** @param {import("./ringside.js").Sea} sea */
  choose(sea) {
    const wounded = sea.afloat().find((ship) => sea.hits[ship] > 0);
    const suspects = wounded === undefined ? sea.unknownCells() : sea.placements(wounded).flat();
    return this.random.pick(suspects.filter((cell) => sea.marks[cell] === UNKNOWN));
  }
}

run(Mine);
