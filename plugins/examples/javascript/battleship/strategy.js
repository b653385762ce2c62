const { Hunter, run } = require("./ringside.js");

class Mine extends Hunter {
  static title = "my_strategy";
  static about = "Shoots at random, and finishes off what it hits";
  static anyReveal = true;

  /** @param {import("./ringside.js").Sea} sea */
  choose(sea) {
    const promise = sea.marks.map(() => this.random.next());
    const ways = sea.openHits().flatMap((hit) => sea.placementsOver(hit));
    for (const cell of ways.flat()) promise[cell]++;
    return sea.unknownCells().reduce((best, cell) => (promise[cell] > promise[best] ? cell : best));
  }
}

run(Mine);
