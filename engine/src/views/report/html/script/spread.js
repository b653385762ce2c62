// How the scores of players that play alone are distributed.

import { caption, chart, rule, scale, ticks } from "./chart.js";
import { card, html, rankedLink, svg } from "./dom.js";
import { nameOf, report } from "./report.js";
import { counted, figure, leadersOnly } from "./words.js";

/** @import { Spread } from "./data.d.ts" */

const [HEIGHT, FLOOR, INSET] = [84, 62, 14];
const MOST_ROWS = 10;

/** @type {(spread: Spread, low: number, high: number, width: number) => SVGElement[]} */
function histogram({ bars, step, median }, low, high, width) {
  const marks = ticks(low, high, Math.min(width / 60, high - low)).filter((mark) => mark >= low && mark <= high);
  const x = scale(low - 0.5, high + 0.5, INSET, width - INSET);
  const y = scale(0, Math.max(...bars.map(([, games]) => games)), FLOOR, 4);
  const columns = bars.map(([score, games]) => {
    const [span, height] = [x(step) - x(0), Math.max(FLOOR - y(games), 1)];
    const scores = step > 1 ? `${figure(score)} to ${figure(score + step - 1)}` : figure(score);
    const title = svg("title", {}, `${scores} ${report.game.score}: ${counted(games, "game")}`);
    return svg(
      "rect",
      { x: x(score - 0.5), y: FLOOR - height, width: Math.max(span * 0.86, 1), height, class: "column" },
      title,
    );
  });
  return [
    ...marks.flatMap((mark) => [
      rule(x(mark), 0, x(mark), FLOOR + 4, "grid"),
      caption(x(mark), FLOOR + 13, figure(mark), "middle"),
    ]),
    rule(INSET, FLOOR, width - INSET, FLOOR, "grid"),
    ...columns,
    rule(x(Math.min(median, high + 0.5)), 0, x(Math.min(median, high + 0.5)), FLOOR, "median"),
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
    const heading = html(
      "div",
      {},
      rankedLink(player),
      html("small", {}, `median ${spread.median.toLocaleString("en")}`),
    );
    const picture = chart(`${title} for ${nameOf(player)}`, HEIGHT, (width) => histogram(spread, low, high, width));
    return html("div", { class: "spread" }, heading, picture);
  });
  const explanation = `How many games took each number of ${report.game.score}. The dashed line is the median. Forfeits have no bar.`;
  return card(title, explanation + leadersOnly(Math.min(MOST_ROWS, wanted.length), wanted.length), ...rows);
}
