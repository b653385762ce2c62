// Each player against each other one.

import { card, html, rankBadge, rankedLink } from "./dom.js";
import { address, nameOf, playersMeet, ranked, report } from "./report.js";
import { qualified, scrolling, table } from "./table.js";
import { figure, margin, shortfall, signed } from "./words.js";

/** @import { Estimate, Comparison } from "./data.d.ts" */

/** Beyond so many players, columns are headed by rank alone. */
const NAMED_COLUMNS = 8;

/** @type {(estimate: Estimate) => Estimate} */
const negated = ({ value, error }) => ({ value: value && -value, error });

/**
 * A player's comparisons, with it as `a`, in order of the opponent's rank.
 * @type {(player: number) => Comparison[]}
 */
function comparisonsOf(player) {
  /** @type {(comparison: Comparison) => Comparison} */
  const turned = ({ a, b, difference, adjusted, share, elo }) => ({
    a: b,
    b: a,
    difference: negated(difference),
    adjusted: negated(adjusted),
    share: share === null ? null : 1 - share,
    elo: negated(elo),
  });
  const own = report.comparisons.filter(({ a, b }) => a === player || b === player);
  return own
    .map((comparison) => (comparison.a === player ? comparison : turned(comparison)))
    .sort((one, other) => one.b - other.b);
}

/** @type {(comparison: Comparison) => string} */
const shareOf = ({ share }) => `${figure(100 * (share ?? 0), 1)}%`;

/** @type {(comparison: Comparison, widest: number) => HTMLElement} */
function crossing(comparison, widest) {
  const { a, b, difference, adjusted } = comparison;
  const lead = difference.value ?? 0;
  const clear = Math.abs(lead) > (difference.error ?? Infinity);
  const side = lead < 0 ? "ahead" : "behind";
  const link = html(
    "a",
    { href: address.games(a, b), title: `${nameOf(a)} against ${nameOf(b)}` },
    qualified(signed(difference.value, 2), margin(difference, 2)),
    playersMeet && html("small", {}, `won ${shareOf(comparison)}`),
    adjusted.value !== null && html("small", {}, `adjusted ${signed(adjusted.value, 2)} ${margin(adjusted, 2)}`),
  );
  return html("td", { class: clear ? side : "level", "--strength": Math.abs(lead) / widest }, link);
}

export function crosstable() {
  if (report.comparisons.length === 0) return null;
  const players = ranked.slice(0, report.inCrosstable);
  const widest = Math.max(...report.comparisons.map(({ difference }) => Math.abs(difference.value ?? 0))) || 1;
  const headings = players.map((player) =>
    html(
      "th",
      { scope: "col", title: nameOf(player) },
      players.length > NAMED_COLUMNS ? rankBadge(player) : rankedLink(player),
    ),
  );
  const rows = players.map((player) => {
    const comparisons = comparisonsOf(player);
    const cells = players.map((other) => {
      const comparison = comparisons.find(({ b }) => b === other);
      return comparison ? crossing(comparison, widest) : html("td");
    });
    return html("tr", {}, html("th", { scope: "row", class: "text" }, rankedLink(player)), ...cells);
  });
  const grid = html(
    "table",
    { class: "crosstable" },
    html("thead", {}, html("tr", {}, html("td"), ...headings)),
    html("tbody", {}, ...rows),
  );
  const meaning = playersMeet ? ", and the share of games that it won, counting a draw as half" : " on the same boards";
  const explanation = `The row’s points per game less the column’s${meaning}. Below zero the row is ahead; a grey lead is within its error. Choose a cell to see games.`;
  return card(
    "Crosstable",
    explanation + shortfall(players.length, ranked.length, "player"),
    scrolling("Crosstable", grid),
  );
}

/** @type {(player: number) => HTMLElement | null} */
export function headToHead(player) {
  const comparisons = comparisonsOf(player);
  if (comparisons.length === 0) return null;
  /** @type {(import("./table.js").Column<Comparison> | false)[]} */
  const columns = [
    { title: "Against", style: "text", cell: ({ b }) => rankedLink(b) },
    { title: "Difference", cell: ({ difference }) => qualified(signed(difference.value, 3), margin(difference, 3)) },
    comparisons.some(({ adjusted }) => adjusted.value !== null) && {
      title: "Adjusted",
      cell: ({ adjusted }) => qualified(signed(adjusted.value, 3), margin(adjusted, 3)),
    },
    playersMeet && { title: "Won", style: "wide", cell: shareOf },
    playersMeet && { title: "Elo", style: "wide", cell: ({ elo }) => qualified(signed(elo.value, 0), margin(elo, 0)) },
    { title: "Replay", cell: ({ a, b }) => html("a", { href: address.games(a, b) }, "games") },
  ];
  const explanation = `Its points per game less the other’s: below zero it is ahead.${shortfall(report.inCrosstable, ranked.length, "player")}`;
  return card("Head to head", explanation, table("Head to head", columns, comparisons));
}
