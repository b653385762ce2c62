// How one player has stood over time, version by version.

import { caption, chart, readout, rule, scale, ticks } from "../chart.js";
import { card, html, svg } from "../dom.js";
import { keyOf, playerIn } from "../report.js";
import { table } from "../table.js";
import { figure } from "../words.js";
import { ask, dateAndTime } from "./server.js";

/** @import { PastRank } from "./data.d.ts" */

const HEIGHT = 220;
const TOP = 28;
const BOTTOM = 192;
const LEFT = 40;
const RIGHT = 16;
const TITLE = "Rank over time";
/** Versions are numbered in the chart if they are so many pixels apart. */
const LABEL_ROOM = 28;

/**
 * The last history that was fetched. It is shown at once, so that a redraw does not make the page jump.
 * @type {{ name: string, ranks: PastRank[] }}
 */
let known = { name: "", ranks: [] };

/** @type {(ranks: PastRank[], width: number) => SVGElement[]} */
function draw(ranks, width) {
  const start = ranks[0].time;
  const end = Math.max(Date.now() / 1000, ranks[ranks.length - 1].time);
  const worst = Math.max(...ranks.map(({ rank }) => rank), 2);
  const levels = [1, ...ticks(0, worst, Math.min(worst, 4)).filter((level) => level > 1)];
  const x = scale(start, end, LEFT, width - RIGHT);
  const y = scale(1, levels[levels.length - 1], TOP, BOTTOM);
  const steps = ranks.map(({ time, rank }, index) => (index ? `H${x(time)}V${y(rank)}` : `M${x(time)} ${y(rank)}`));
  let lastLabel = -Infinity;
  const markers = ranks.flatMap(({ time, version, rank, points }, index) => {
    const isNew = version !== ranks[index - 1]?.version;
    const who = version === null ? "" : `version ${version}, `;
    const title = svg("title", {}, `${dateAndTime(time)}: ${who}rank ${rank}, ${figure(points, 3)} points`);
    const dot = svg("circle", { cx: x(time), cy: y(rank), r: isNew ? 5 : 2.5, class: isNew ? "new" : "" }, title);
    const hasLabel = isNew && version !== null && x(time) - lastLabel >= LABEL_ROOM;
    if (!hasLabel) return [dot];
    lastLabel = x(time);
    return [dot, caption(x(time), y(rank) - 15, `v${version}`, "middle", "label")];
  });
  return [
    ...levels.flatMap((level) => [
      rule(LEFT, y(level), width - RIGHT, y(level), "grid"),
      caption(LEFT - 12, y(level), figure(level), "end"),
    ]),
    caption(LEFT, HEIGHT - 8, dateAndTime(start), "start"),
    caption(width - RIGHT, HEIGHT - 8, "now", "end"),
    svg("g", { class: "history" }, svg("path", { d: `${steps.join("")}H${x(end)}` }), ...markers),
  ];
}

/** @type {(ranks: PastRank[]) => HTMLElement | false} */
function versionTable(ranks) {
  const lasts = ranks.filter(({ version }, index) => version !== null && version !== ranks[index + 1]?.version);
  /** @type {import("../table.js").Column<PastRank>[]} */
  const columns = [
    { title: "Version", style: "text", cell: ({ version }) => figure(version), key: ({ version }) => version },
    { title: "Last standing", style: "text", cell: ({ time }) => dateAndTime(time) },
    { title: "Rank", cell: ({ rank }) => figure(rank), key: ({ rank }) => rank },
    { title: "Points", cell: ({ points }) => figure(points, 3), key: ({ points }) => points },
  ];
  return lasts.length > 0 && table("Versions", columns, lasts.toReversed());
}

/** @type {(ranks: PastRank[]) => HTMLElement} */
function historyCard(ranks) {
  if (ranks.length === 0) return card(TITLE, "No rank has been recorded yet.");
  const picture = chart(TITLE, HEIGHT, (width) => draw(ranks, width));
  const explanation = "Each rank is within the field of its time. A large dot is a new version.";
  return card(TITLE, explanation, picture, readout(picture), versionTable(ranks));
}

/** @type {(route: URLSearchParams, signal: AbortSignal) => HTMLElement | null} */
export function rankHistory(route, signal) {
  const player = playerIn(route, "player");
  if (player === undefined) return null;
  const name = keyOf(player);
  const shown = known.name === name ? known.ranks : null;
  const holder = html("div", {}, shown ? historyCard(shown) : card(TITLE, "Asking the ladder…"));
  const show = (/** @type {{ ranks: PastRank[] }} */ { ranks }) => {
    if (signal.aborted || JSON.stringify(ranks) === JSON.stringify(shown)) return;
    known = { name, ranks };
    holder.replaceChildren(historyCard(ranks));
  };
  // If there is no answer, the line at the top says so, and the next redraw asks again.
  ask(`history?${new URLSearchParams({ player: name })}`)
    .then((answer) => answer.json())
    .then(show, () => {});
  return holder;
}
