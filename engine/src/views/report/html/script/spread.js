// How the scores of players that play alone are distributed.

import { caption, chart, readout, rule, scale, ticks } from "./chart.js";
import { card, html, rankedLink, svg } from "./dom.js";
import { nameOf, report } from "./report.js";
import { counted, figure, leadersOnly } from "./words.js";

/** @import { Spread } from "./data.d.ts" */

const HEIGHT = 96;
const TOP = 10;
const FLOOR = 72;
const LEFT = 42;
const RIGHT = 14;
const MOST_ROWS = 10;

/** @typedef {{ low: number, high: number, levels: number[] }} Axes The scores, and the percentages to mark. */

/** @type {(spread: Spread) => number} */
const gamesIn = ({ bars }) => bars.reduce((sum, [, games]) => sum + games, 0);

/** @type {(spread: Spread) => number} */
const tallestPercent = (spread) => (100 * Math.max(...spread.bars.map(([, games]) => games))) / gamesIn(spread);

/** @type {(spread: Spread, axes: Axes, width: number) => SVGElement[]} */
function histogram(spread, { low, high, levels }, width) {
  const { bars, step, median } = spread;
  const marks = ticks(low, high, Math.min(width / 60, high - low)).filter((mark) => mark >= low && mark <= high);
  const x = scale(low - 0.5, high + 0.5, LEFT, width - RIGHT);
  const y = scale(0, levels[levels.length - 1], FLOOR, TOP);
  const total = gamesIn(spread);
  const columns = bars.map(([score, games]) => {
    const span = x(step) - x(0);
    const height = Math.max(FLOOR - y((100 * games) / total), 1);
    const scores = step > 1 ? `${figure(score)} to ${figure(score + step - 1)}` : figure(score);
    const title = svg("title", {}, `${scores} ${report.game.score}: ${counted(games, "game")}`);
    return svg(
      "rect",
      { x: x(score - 0.5), y: FLOOR - height, width: Math.max(span * 0.86, 1), height, class: "column" },
      title,
    );
  });
  const middle = x(Math.min(median, high + 0.5));
  return [
    ...marks.flatMap((mark) => [
      rule(x(mark), TOP, x(mark), FLOOR + 4, "grid"),
      caption(x(mark), FLOOR + 13, figure(mark), "middle"),
    ]),
    ...levels.flatMap((level) => [
      rule(LEFT, y(level), width - RIGHT, y(level), "grid"),
      caption(LEFT - 6, y(level), `${level}%`, "end", "share"),
    ]),
    ...columns,
    rule(middle, TOP, middle, FLOOR, "median"),
  ];
}

/** @type {(wanted: number[]) => HTMLElement | null} */
export function spreads(wanted) {
  const shown = wanted.slice(0, MOST_ROWS).flatMap((player) => {
    const spread = report.spreads[player];
    return spread ? [{ player, spread }] : [];
  });
  if (shown.length === 0) return null;
  const low = Math.min(...shown.map(({ spread }) => spread.bars[0][0]));
  const high = Math.max(...shown.map(({ spread: { bars, step } }) => bars[bars.length - 1][0] + step - 1));
  const title = `Distribution of ${report.game.score}`;
  const rows = shown.map(({ player, spread }) => {
    const axes = { low, high, levels: ticks(0, tallestPercent(spread), 3) };
    const picture = chart(`${title} for ${nameOf(player)}`, HEIGHT, (width) => histogram(spread, axes, width));
    const median = html("small", {}, `median ${spread.median.toLocaleString("en")}`);
    return html("div", { class: "spread" }, html("div", {}, rankedLink(player), median, readout(picture)), picture);
  });
  const explanation = `The share of games that took each number of ${report.game.score}. The dashed line is the median. Forfeits have no bar.`;
  return card(title, explanation + leadersOnly(Math.min(MOST_ROWS, wanted.length), wanted.length), ...rows);
}
