// Points beside adjusted points, for players that play alone.

import { caption, chart, rule, scale, ticks } from "./chart.js";
import { card, html, rankedLink, svg } from "./dom.js";
import { nameOf, report } from "./report.js";
import { figure, leadersOnly, margin } from "./words.js";

/** @typedef {{ value: number, error: number }} Interval */
/** @typedef {{ player: number, plain: Interval, adjusted: Interval }} Row */

const HEIGHT = 44;
const AXIS_HEIGHT = 20;
const INSET = 24;
const MOST_ROWS = 16;
/** Players that are further apart than so many of their plain errors get axes of their own. */
const WIDEST_GAP = 8;

/** @type {(player: number) => Row[]} */
function rowOf(player) {
  const { points, adjusted } = report.players[player];
  if (points.value === null || points.error === null || adjusted.value === null || adjusted.error === null) return [];
  const plain = { value: points.value, error: points.error };
  return [{ player, plain, adjusted: { value: adjusted.value, error: adjusted.error } }];
}

/**
 * On one axis with a far weaker player, the intervals of the others would be too short to see.
 * @type {(rows: Row[]) => Row[][]}
 */
function groupsOf(rows) {
  /** @type {Row[][]} */
  const groups = [];
  for (const row of rows) {
    const group = groups.at(-1);
    const first = group?.[0].plain;
    const isNear = first && row.plain.value - first.value <= WIDEST_GAP * Math.max(first.error, row.plain.error);
    if (group && isNear) group.push(row);
    else groups.push([row]);
  }
  return groups;
}

/** @type {(interval: Interval, x: (value: number) => number, y: number, style: string) => SVGElement} */
function mark(interval, x, y, style) {
  const { value, error } = interval;
  return svg(
    "g",
    { class: `interval ${style}` },
    svg("title", {}, `${style}: ${figure(value, 3)} ${margin(interval, 3)}`),
    rule(x(value - error), y, x(value + error), y, "reach"),
    svg("circle", { cx: x(value), cy: y, r: 3.5 }),
  );
}

/** @type {(row: Row, group: Row[], width: number) => SVGElement[]} */
function picture(row, group, width) {
  const intervals = group.flatMap(({ plain, adjusted }) => [plain, adjusted]);
  const low = Math.min(...intervals.map(({ value, error }) => value - error));
  const high = Math.max(...intervals.map(({ value, error }) => value + error));
  const marks = ticks(low, high, width / 90);
  const x = scale(marks[0], marks[marks.length - 1], INSET, width - INSET);
  // The labels need as many decimals as the step between them has. The 0.01 allows for rounding in that step.
  const stepDecimals = Math.ceil(-Math.log10(marks[1] - marks[0]) - 0.01);
  const decimals = Math.min(Math.max(stepDecimals, 0), 9);
  const labels = marks.map((value) => caption(x(value), HEIGHT + AXIS_HEIGHT / 2, figure(value, decimals), "middle"));
  return [
    ...marks.map((value) => rule(x(value), 0, x(value), HEIGHT, "grid")),
    ...(row === group.at(-1) ? labels : []),
    mark(row.plain, x, 15, "plain"),
    mark(row.adjusted, x, 29, "adjusted"),
  ];
}

/** @type {(row: Row, group: Row[]) => HTMLElement} */
function line(row, group) {
  const { player, adjusted } = row;
  const detail = html("small", {}, `${figure(adjusted.value, 3)} ${margin(adjusted, 3)}`);
  const height = row === group.at(-1) ? HEIGHT + AXIS_HEIGHT : HEIGHT;
  const label = `Points and adjusted points of ${nameOf(player)}`;
  const drawn = chart(label, height, (width) => picture(row, group, width));
  return html("div", { class: "spread" }, html("div", {}, rankedLink(player), detail), drawn);
}

/** @type {(wanted: number[]) => HTMLElement | null} */
export function withoutLuck(wanted) {
  const rows = wanted.flatMap(rowOf);
  if (rows.length === 0) return null;
  const shown = rows.slice(0, MOST_ROWS);
  const groups = groupsOf(shown).map((group) =>
    html("div", { class: "axis" }, ...group.map((row) => line(row, group))),
  );
  const explanation =
    "Points per game in grey, and adjusted points in blue, with 95% intervals. Players that are far apart have separate axes.";
  return card("With the luck taken off", explanation + leadersOnly(shown.length, rows.length), ...groups);
}
