// The hiders: their standings, the hunters against them, their maps and their faults.

import { card, html, rankedLink } from "./dom.js";
import { heatMap } from "./heat.js";
import { report } from "./report.js";
import { qualified, rankingFigure, scrolling, table } from "./table.js";
import { duration, figure, margin, shortfall } from "./words.js";

/** @import { Estimate } from "./data.d.ts" */
/** @import { Hider } from "./hider-data.d.ts" */
/** @import { Column } from "./table.js" */

/** With more hiders than this, a cell of the table has no room for its error. */
const MOST_WITH_ERRORS = 6;

/** @type {(hider: Hider) => HTMLElement} */
function rankedName({ name, rank }) {
  const badge = html("span", { class: rank === "1" ? "rank first" : "rank" }, rank);
  return html("span", { class: "ranked" }, badge, html("span", { class: "name", title: name, dir: "auto" }, name));
}

/** @type {(hider: Hider) => HTMLElement} */
const shotsCell = ({ shots, close }) => rankingFigure(shots, close);

/** @type {(hider: Hider, longest: number) => HTMLElement | null} */
function shotsBar({ shots: { value, error } }, longest) {
  if (value === null) return null;
  /** @type {(style: string, from: number, to: number) => HTMLElement} */
  const span = (style, from, to) =>
    html("i", { class: style, "--from": Math.max(from, 0) / longest, "--to": to / longest });
  const whisker = error !== null && span("whisker", value - error, value + error);
  return html("div", { class: "bar", "aria-hidden": "true" }, span("base", 0, value), whisker);
}

export function hiderStandings() {
  if (!report.hiders) return null;
  const { explanation, rows } = report.hiders;
  const longest = Math.max(...rows.items.map(({ shots }) => (shots.value ?? 0) + (shots.error ?? 0))) || 1;
  const faultCount = (/** @type {Hider} */ { faults }) =>
    faults === 0 ? "0" : html("a", { class: "bad", href: "#faults" }, figure(faults));
  /** @type {Column<Hider>[]} */
  const columns = [
    { title: "Hider", style: "text", key: (hider) => rows.items.indexOf(hider), cell: rankedName },
    { title: "Shots", key: ({ shots }) => shots.value, cell: shotsCell },
    {
      title: html("span", { class: "unseen" }, "Shots as a bar"),
      style: "stretch wide",
      cell: (hider) => shotsBar(hider, longest),
    },
    { title: "Time", key: ({ time }) => time, cell: ({ time }) => duration(time) },
    { title: "Boards", style: "wide", key: ({ boards }) => boards, cell: ({ boards }) => figure(boards) },
    { title: "Faults", style: "wide", key: ({ faults }) => faults, cell: faultCount },
  ];
  const cut = shortfall(rows.items.length, rows.total, "hider");
  return card(
    "Hiders",
    explanation + cut,
    table("Hiders", columns, rows.items, ({ name }) => name),
  );
}

/**
 * One hunter's cells, each tinted by how far it is from the mean of the row.
 * @type {(shots: Estimate[], hiders: Hider[], widest: number) => HTMLElement[]}
 */
function shotCells(shots, hiders, widest) {
  return gapsFromMean(shots).map((gap, hider) => {
    const own = shots[hider];
    const isClear = own.error !== null && Math.abs(gap) > own.error;
    const sideOfMean = gap > 0 ? "behind" : "ahead";
    const side = isClear ? sideOfMean : "level";
    const hasRoom = shots.length <= MOST_WITH_ERRORS;
    const content = hasRoom ? qualified(figure(own.value, 2), margin(own, 2)) : figure(own.value, 1);
    const title = `${hiders[hider].name}: ${figure(own.value, 2)} ${margin(own, 2)}`;
    return html("td", { class: `tinted ${side}`, "--strength": Math.abs(gap) / widest, title }, content);
  });
}

/** @type {(shots: Estimate[]) => number[]} */
function gapsFromMean(shots) {
  const known = shots.flatMap(({ value }) => value ?? []);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  return shots.map(({ value }) => (value === null ? 0 : value - mean));
}

export function huntersAgainstHiders() {
  if (!report.hiders?.maps.length) return null;
  const { against, maps, rows } = report.hiders;
  const hiders = rows.items.slice(0, maps.length);
  const widest = Math.max(...against.flatMap(gapsFromMean).map(Math.abs)) || 1;
  const headings = hiders.map((hider) => html("th", { scope: "col" }, rankedName(hider)));
  const lines = against.map((shots, hunter) => {
    const heading = html("th", { scope: "row", class: "text" }, rankedLink(hunter));
    return html("tr", {}, heading, ...shotCells(shots, hiders, widest));
  });
  const grid = html(
    "table",
    { class: "crosstable against" },
    html("thead", {}, html("tr", {}, html("td"), ...headings)),
    html("tbody", {}, ...lines),
  );
  const explanation =
    "The row’s shots per game on the column’s boards. A coloured cell is clearly above or below the mean of its row." +
    shortfall(against.length, report.players.filter(({ games }) => games > 0).length, "hunter") +
    shortfall(hiders.length, rankedHiders(rows.items), "hider");
  return card("Hunters against hiders", explanation, scrolling("Hunters against hiders", grid));
}

/** @type {(hiders: Hider[]) => number} */
const rankedHiders = (hiders) => hiders.filter(({ shots }) => shots.value !== null).length;

export function hiderMaps() {
  const { heat, hiders } = report;
  if (!heat || !hiders?.maps.length) return null;
  const maps = hiders.maps.flatMap((map, hider) =>
    map.games > 0 ? heatMap(heat, map, rankedName(hiders.rows.items[hider]), "heat dealt") : [],
  );
  const explanation =
    "How often each cell held a ship. Each map has its own scale." +
    shortfall(hiders.maps.length, rankedHiders(hiders.rows.items), "hider");
  return card("Where each hider puts its ships", explanation, html("div", { class: "maps" }, ...maps));
}

export function hiderFaults() {
  if (!report.hiders?.faults.total) return null;
  const { items, total } = report.hiders.faults;
  const entries = items.map(({ summary, kind, board, detail }) => {
    const first = html("span", {}, `First on board ${board}`);
    const heading = html("div", {}, html("bdi", {}, summary), html("span", { class: "tag" }, kind), first);
    return html("div", { class: "entry" }, heading, html("pre", {}, detail));
  });
  const explanation = "A hider’s fault forfeits one board, and costs no hunter anything.";
  return card("Hiders’ faults", explanation + shortfall(items.length, total, "hider"), ...entries);
}
