const { Hider, run } = require("./ringside.js");

class Mine extends Hider {
  static title = "my_strategy";
  static about = "Puts each ship in any free place";

  /** @param {import("./ringside.js").Sea} sea */
  hide(sea) {
    /** @type {number[][]} */
    let layout = [];
    while (layout.length < sea.lengths.length) {
      const taken = new Set(layout.flat());
      const free = sea.placements(layout.length).filter((cells) => !cells.some((cell) => taken.has(cell)));
      // If the earlier ships have left no room for this one, start again.
      layout = free.length > 0 ? [...layout, this.random.pick(free)] : [];
    }
    return layout;
  }
}

run(Mine);
