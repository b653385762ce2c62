// One game's picture, at any of its frames.

import { sceneOf } from "#game";
import { html, playerLink, svg } from "./dom.js";
import { nameOf, playersMeet, report } from "./report.js";
import { blunderAt } from "./review.js";
import { duration, figure } from "./words.js";

/** @import { Frame, Shape } from "../../../../games/scene.d.ts" */
/** @import { Replay } from "./data.d.ts" */
/** @import { Leap, Mark } from "./controls.js" */

/** A move is in sight within this share of the window's width and height. */
const CENTRAL_SHARE = 0.8;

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
    const { box, frames, refused, suggest, key } = sceneOf(game.described, game.fault?.moves ?? []);
    this.frames = frames.concat(forfeitFrames(game, refused));
    this.key = key;
    this.suggest = suggest;
    this.game = game;
    this.picture = svg("svg", { class: "board", viewBox: box.join(" "), role: "img", "--units": box[2] });
    this.window = html("div", { class: "window" }, this.picture);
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

  /**
   * What the slider should mark of this game.
   * @returns {Mark[]}
   */
  get marks() {
    const { fault, seats, review } = this.game;
    const nameAt = (/** @type {number | null} */ seat) => nameOf(seats[seat ?? 0].player);
    /** @type {(frame: number, kind: string, action: string) => Mark} */
    const mark = (frame, kind, action) => ({ frame, kind, label: `${nameAt(this.frames[frame].seat)} ${action}` });
    const blunders = (review?.blunders ?? []).map(({ frame }) => mark(frame, "blunder", "blunders"));
    if (fault) return [...blunders, mark(this.lastFrame, "forfeit", "forfeits")];
    return playersMeet ? blunders : [...blunders, mark(this.lastFrame, "finish", "finishes")];
  }

  /**
   * The frames that keys and buttons leap to: the ends of turns, the first of each run of captures, and blunders.
   * @returns {Leap[]}
   */
  get leaps() {
    const { frames } = this;
    const where = (/** @type {(frame: number) => unknown} */ holds) => [...frames.keys()].filter(holds);
    const turns = where((frame) => frames[frame].seat !== frames[frame + 1]?.seat);
    const captures = where((frame) => frames[frame].scored && !frames[frame - 1].scored);
    return [
      { key: "t", name: "turn", frames: playersMeet ? turns : where(() => true) },
      { key: "c", name: playersMeet ? "capture" : "hit", frames: captures },
      { key: "b", name: "blunder", frames: (this.game.review?.blunders ?? []).map(({ frame }) => frame) },
    ];
  }

  /** @param {number} wanted A game that is over by then shows its end. */
  show(wanted) {
    const index = Math.min(wanted, this.lastFrame);
    const { accent, scores, seat, note } = this.frames[index];
    for (const element of this.#accent.concat(this.#added.splice(index + 1).flat())) element.remove();
    while (this.#added.length <= index) this.#added.push(this.#draw(this.frames[this.#added.length].adds));
    this.#accent = this.#draw([...this.suggest(blunderAt(this.game, index)?.best ?? []), ...accent]);
    this.scores.forEach((element, seat) => element.replaceChildren(figure(scores[seat])));
    const mover = seat === null ? "" : nameOf(this.game.seats[seat].player);
    this.note.replaceChildren(html("bdi", {}, mover), ` ${note}`);
    this.picture.ariaLabel = `The board after move ${index}`;
  }

  /** Scrolls a board that is larger than its window to the latest move, unless that is in sight. */
  follow() {
    const move = this.#accent.at(-1)?.getBoundingClientRect();
    if (!move) return;
    const { left, top } = this.window.getBoundingClientRect();
    const { clientWidth, clientHeight } = this.window;
    /** @type {(middle: number, extent: number) => number} */
    const shift = (middle, extent) =>
      Math.abs(middle - extent / 2) > (extent * CENTRAL_SHARE) / 2 ? middle - extent / 2 : 0;
    this.window.scrollBy(
      shift(move.left + move.width / 2 - left, clientWidth),
      shift(move.top + move.height / 2 - top, clientHeight),
    );
  }

  /** @param {Shape[]} shapes */
  #draw(shapes) {
    return shapes.map(({ tag, layer, attributes, text }) => {
      while (this.#layers.length <= layer) this.#layers.push(this.picture.appendChild(svg("g")));
      return this.#layers[layer].appendChild(svg(tag, attributes, text));
    });
  }
}
