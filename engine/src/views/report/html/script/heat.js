// Heat maps of the deals, and of each player's moves.

import { readout } from "./chart.js";
import { card, html, rankedLink, svg } from "./dom.js";
import { report } from "./report.js";
import { figure, leadersOnly } from "./words.js";

/** @import { Heat, HeatMap } from "./data.d.ts" */

const MOST_MAPS = 11;
const MOST_NUMBERED = 12;

/**
 * The numbers of the rows and columns, in a margin that is `room` cells wide. A large sea has only some numbered.
 * @type {(heat: Heat, room: number) => SVGElement[]}
 */
function coordinates({ rows, cols }, room) {
  const stride = Math.max(rows, cols) > MOST_NUMBERED ? 5 : 1;
  const numbers = (/** @type {number} */ count) => [...Array(count).keys()].filter((number) => number % stride === 0);
  // Browsers misplace text whose font is smaller than one unit, so it is set large and scaled down.
  /** @type {(x: number, y: number, number: number) => SVGElement} */
  const label = (x, y, number) => svg("text", { transform: `translate(${x} ${y}) scale(${room / 20})` }, `${number}`);
  return [
    ...numbers(cols).map((col) => label(col + 0.5, -room / 2, col)),
    ...numbers(rows).map((row) => label(-room / 2, row + 0.5, row)),
  ];
}

/** @type {(heat: Heat, map: HeatMap, heading: HTMLElement, style: string) => HTMLElement} */
export function heatMap(heat, { games, cells }, heading, style) {
  const { rows, cols } = heat;
  const percent = (/** @type {number} */ count) => `${figure((100 * count) / games, 1)}%`;
  const most = Math.max(...cells);
  const tiles = cells.map((count, cell) => {
    const x = cell % cols;
    const y = Math.floor(cell / cols);
    const title = svg("title", {}, `(${y},${x}): ${percent(count)} of games`);
    return svg(
      "rect",
      { x: x + 0.04, y: y + 0.04, width: 0.92, height: 0.92, rx: 0.1, "--heat": count / (most || 1) },
      title,
    );
  });
  const hottest = cells.indexOf(most);
  const label = `Most often (${Math.floor(hottest / cols)},${hottest % cols}), in ${percent(most)} of games`;
  const room = Math.max(rows, cols) / 10;
  const viewBox = [-room, -room, cols + room, rows + room].join(" ");
  const picture = svg("svg", { viewBox, role: "img", "aria-label": label }, ...tiles, ...coordinates(heat, room));
  const key = html("div", { class: "ramp" }, "0%", html("i"), percent(most));
  return html("figure", { class: style }, html("figcaption", {}, heading), picture, key, readout(picture));
}

/** @type {(wanted: number[]) => HTMLElement | null} */
export function heatMaps(wanted) {
  const { heat } = report;
  const players = wanted.slice(0, MOST_MAPS).filter((player) => heat?.players[player]?.games);
  if (!heat || players.length === 0) return null;
  const maps = players.map((player) => heatMap(heat, heat.players[player], rankedLink(player), "heat"));
  const deal = heatMap(heat, heat.deal, html("b", {}, heat.captions.deal), "heat dealt");
  const explanation = `${heat.captions.play} Each map has its own scale. Touch or point at a cell for its value.${leadersOnly(players.length, wanted.length)}`;
  return card("Heat maps", explanation, html("div", { class: "maps" }, deal, ...maps));
}
