// Results by board size. Larger boards have more points, so each size is measured against the field.

import { card, html, rankedLink } from "./dom.js";
import { nameOf, ranked, report } from "./report.js";
import { qualified, table } from "./table.js";
import { figure, margin, shortfall } from "./words.js";

/** @import { Column } from "./table.js" */

const TITLE = "By board size";
const EXPLANATION =
  "Points per game against the mean of all players on that size. A grey gap is within the error of the player’s points.";

const labelOf = (/** @type {number} */ size) => report.sizes.items[size].label.replace("x", "×");
const sizesCut = () => shortfall(report.sizes.items.length, report.sizes.total, "size");

/**
 * By what share of the field's points a player has fewer.
 * @type {(player: number, size: number) => number | null}
 */
function advantage(player, size) {
  const { value } = report.bySize[player][size].points;
  const { field } = report.sizes.items[size];
  return value === null || !field ? null : 1 - value / field;
}

/** @type {(player: number, size: number, detail: string) => HTMLElement} */
function againstField(player, size, detail) {
  const share = advantage(player, size);
  if (share === null) return html("span", {}, "–");
  const error = (report.bySize[player][size].points.error ?? Infinity) / (report.sizes.items[size].field ?? 1);
  const [side, word] = share < 0 ? ["behind", "worse"] : ["ahead", "better"];
  const style = `tinted ${Math.abs(share) > error ? side : "level"}`;
  const gap = qualified(`${figure(100 * Math.abs(share))}% ${word}`, detail);
  return html("span", { class: style, "--strength": Math.min(Math.abs(share), 1) }, gap);
}

export function bySize() {
  const players = ranked.filter((player) => player in report.bySize);
  if (report.sizes.total < 2 || players.length === 0) return null;
  /** @type {Column<number>[]} */
  const columns = report.sizes.items.map((_, size) => ({
    title: labelOf(size),
    cell: (player) => againstField(player, size, figure(report.bySize[player][size].points.value, 2)),
    key: (player) => report.bySize[player][size].points.value,
  }));
  const names = { title: "Player", style: "text", cell: rankedLink, key: (/** @type {number} */ player) => player };
  const cuts = shortfall(players.length, ranked.length, "player") + sizesCut();
  const grid = table(TITLE, [names, ...columns], players, nameOf);
  return card(TITLE, `${EXPLANATION} The points are in small print.${cuts}`, grid);
}

/** @type {(player: number) => HTMLElement | null} */
export function ownSizes(player) {
  const results = report.bySize[player];
  if (report.sizes.total < 2) return null;
  if (!results) return card(TITLE, shortfall(report.bySize.length, ranked.length, "player"));
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Size", style: "text", cell: labelOf },
    {
      title: "Against the field",
      cell: (size) => againstField(player, size, ""),
      key: (size) => advantage(player, size),
    },
    { title: "Rank", cell: (size) => figure(results[size].rank) },
    {
      title: "Points",
      cell: (size) => qualified(figure(results[size].points.value, 2), margin(results[size].points, 2)),
    },
    { title: "Field", style: "wide", cell: (size) => figure(report.sizes.items[size].field, 2) },
  ];
  return card(TITLE, EXPLANATION + sizesCut(), table(TITLE, columns, [...results.keys()]));
}
