// What a judge made of a game, under its board: a graph of the value, and a note on a blunder.

import { html, svg } from "./dom.js";
import { nameOf, playersMeet, report } from "./report.js";
import { figure } from "./words.js";

/** @import { Blunder, Replay, Review } from "./data.d.ts" */

/** The graph's own units leave this much room above and below its line. */
const MARGIN = 0.08;

/** @type {(game: Replay, frame: number) => Blunder | undefined} */
export const blunderAt = ({ review }, frame) => review?.blunders.find((blunder) => blunder.frame === frame);

/** @type {(height: number) => string} */
function heightText(height) {
  const sign = playersMeet && height > 0 ? "+" : "";
  return `${height < 0 ? "−" : sign}${figure(Math.abs(height))}${report.game.graph.unit}`;
}

/**
 * The graph has a step for each judged move, over as many frames as the slider has.
 * @type {(review: Review, last: number, cursor: SVGElement) => SVGElement}
 */
function graph({ first, heights, blunders }, last, cursor) {
  const top = heights.reduce((most, height) => Math.max(most, height), 0);
  const bottom = heights.reduce((least, height) => Math.min(least, height), 0);
  const y = (/** @type {number} */ height) => (top - height) / (top - bottom || 1);
  /** @type {(clamp: (height: number) => number) => string} */
  const area = (clamp) =>
    `M${first - 0.5} ${y(0)}${heights.map((height) => `V${y(clamp(height))}h1`).join("")}V${y(0)}z`;
  const ticks = blunders.map(({ frame }) => `M${frame} ${1 + MARGIN}v-0.2`).join("");
  return svg(
    "svg",
    { viewBox: `0 ${-MARGIN} ${last || 1} ${1 + 2 * MARGIN}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("rect", { class: "unjudged", x: 0, y: -MARGIN, width: first > 1 ? first - 0.5 : 0, height: 1 + 2 * MARGIN }),
    svg("path", { class: "lead seat-0", d: area((height) => Math.max(height, 0)) }),
    svg("path", { class: "lead seat-1", d: area((height) => Math.min(height, 0)) }),
    svg("path", { class: "level", d: `M0 ${y(0)}H${last}` }),
    svg("path", { class: "blunders", d: ticks }),
    cursor,
  );
}

/**
 * A panel that follows a board's frame. `last` is the slider's last frame.
 * @type {(game: Replay, last: number) => { element: HTMLElement, show: (frame: number) => void }}
 */
export function reviewPanel(game, last) {
  const { review } = game;
  if (!review) return { element: html("p", { class: "note unreviewed" }, "Its moves were not judged."), show() {} };
  const note = html("p", { class: "blunder-note" });
  const now = html("b", {});
  const cursor = svg("path", { class: "cursor" });
  const title = report.game.graph.title.split("{}");
  const caption = html(
    "figcaption",
    {},
    title[0],
    title.length > 1 && html("bdi", {}, nameOf(game.seats[0].player)),
    title[1],
    ": ",
    now,
  );
  const show = (/** @type {number} */ frame) => {
    const height = review.heights[Math.min(frame - review.first, review.heights.length - 1)];
    const blunder = blunderAt(game, frame);
    const whyUnknown = frame > 0 ? "out of reach" : "no move yet";
    now.textContent = height === undefined ? whyUnknown : heightText(height);
    note.textContent = blunder ? `Blunder. ${blunder.note}` : "";
    cursor.setAttribute("d", `M${frame} ${-MARGIN}v${1 + 2 * MARGIN}`);
  };
  return { element: html("figure", { class: "review" }, note, graph(review, last, cursor), caption), show };
}
