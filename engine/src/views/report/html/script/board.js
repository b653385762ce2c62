// One game's picture, at any of its frames.

import { sceneOf } from "#game";
import { html, playerLink, svg } from "./dom.js";
import { nameOf, playersMeet, report } from "./report.js";
import { duration, figure } from "./words.js";

/** @import { Frame, Shape } from "../../../../games/scene.d.ts" */
/** @import { Replay } from "./data.d.ts" */

/** @type {(game: Replay, refused: Shape[]) => Frame[]} */
function forfeitFrames({ fault, seats }, refused) {
  if (!fault) return [];
  return [
    {
      adds: [],
      accent: refused,
      scores: seats.map(({ score }) => score),
      seat: fault.seat,
      note: `forfeits, which is scored as ${figure(seats[fault.seat].score)} ${report.game.score}.`,
    },
  ];
}

export class Board {
  /** @type {SVGElement[]} */
  #layers = [];
  /**
   * What each frame up to the one on show has added.
   * @type {SVGElement[][]}
   */
  #added = [];
  /** @type {SVGElement[]} */
  #accent = [];

  /** @param {Replay} game */
  constructor(game) {
    const { box, frames, refused, key } = sceneOf(game.described, game.fault?.moves ?? []);
    this.frames = frames.concat(forfeitFrames(game, refused));
    this.key = key;
    this.game = game;
    this.picture = svg("svg", { class: "board", viewBox: box.join(" "), role: "img", "--units": box[2] });
    this.scores = game.seats.map(() => html("b", { class: "score" }));
    this.seats = game.seats.map(({ player, points, time }, seat) => {
      const emblem = playersMeet && html("i", { class: "emblem", "aria-hidden": "true" });
      const score = html("span", {}, html("span", { class: "unit" }, `${report.game.score} `), this.scores[seat]);
      const result = html("small", {}, `Final: ${figure(points, 2)} points, ${duration(time)}`);
      return html(
        "div",
        { class: `seat seat-${seat}` },
        html("span", { class: "ranked" }, emblem, playerLink(player)),
        score,
        result,
      );
    });
    this.scoreboard = html("div", { class: "scoreboard" }, ...this.seats);
    this.note = html("p", { class: "commentary" });
  }

  get lastFrame() {
    return this.frames.length - 1;
  }

  /** @param {number} wanted A game that is over by then shows its end. */
  show(wanted) {
    const index = Math.min(wanted, this.lastFrame);
    const { accent, scores, seat, note } = this.frames[index];
    for (const element of this.#accent.concat(this.#added.splice(index + 1).flat())) element.remove();
    while (this.#added.length <= index) this.#added.push(this.#draw(this.frames[this.#added.length].adds));
    this.#accent = this.#draw(accent);
    this.scores.forEach((element, seat) => element.replaceChildren(figure(scores[seat])));
    const mover = seat === null ? "" : nameOf(this.game.seats[seat].player);
    this.note.replaceChildren(html("bdi", {}, mover), ` ${note}`);
    this.picture.ariaLabel = `The board after move ${index}`;
  }

  /** @param {Shape[]} shapes */
  #draw(shapes) {
    return shapes.map(({ tag, layer, attributes, text }) => {
      while (this.#layers.length <= layer) this.#layers.push(this.picture.appendChild(svg("g")));
      return this.#layers[layer].appendChild(svg(tag, attributes, text));
    });
  }
}
