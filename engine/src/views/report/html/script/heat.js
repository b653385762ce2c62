// Heat maps of the deals, and of each player's moves.

import { card, html, rankedLink, svg } from "./dom.js";
import { report } from "./report.js";
import { figure, leadersOnly } from "./words.js";

/** @import { Heat, HeatMap } from "./data.d.ts" */

const MOST_MAPS = 11;

/** @type {(heat: Heat, map: HeatMap, heading: HTMLElement, style: string) => HTMLElement} */
function heatMap({ rows, cols }, { games, cells }, heading, style) {
  const percent = (/** @type {number} */ count) => `${figure((100 * count) / games, 1)}%`;
  const most = Math.max(...cells);
  const tiles = cells.map((count, cell) => {
    const [x, y] = [cell % cols, Math.floor(cell / cols)];
    const title = svg("title", {}, `(${y},${x}): ${percent(count)} of games`);
    return svg(
      "rect",
      { x: x + 0.04, y: y + 0.04, width: 0.92, height: 0.92, rx: 0.1, "--heat": count / (most || 1) },
      title,
    );
  });
  const hottest = cells.indexOf(most);
  const label = `Most often (${Math.floor(hottest / cols)},${hottest % cols}), in ${percent(most)} of games`;
  const picture = svg("svg", { viewBox: `0 0 ${cols} ${rows}`, role: "img", "aria-label": label }, ...tiles);
  const key = html("div", { class: "ramp" }, "0%", html("i"), percent(most));
  return html("figure", { class: style }, html("figcaption", {}, heading), picture, key);
}

/** @type {(wanted: number[]) => HTMLElement | null} */
export function heatMaps(wanted) {
  const { heat } = report;
  const players = wanted.slice(0, MOST_MAPS).filter((player) => heat?.players[player]?.games);
  if (!heat || players.length === 0) return null;
  const maps = players.map((player) => heatMap(heat, heat.players[player], rankedLink(player), "heat"));
  const deal = heatMap(heat, heat.deal, html("b", {}, heat.captions.deal), "heat dealt");
  const explanation = `${heat.captions.play} Each map has its own scale.${leadersOnly(players.length, wanted.length)}`;
  return card("Heat maps", explanation, html("div", { class: "maps" }, deal, ...maps));
}
