// Each player against each other one.

import { comparisonsOf, inWords, shareOf, sideOf } from "./comparisons.js";
import { card, html, rankedLink } from "./dom.js";
import { address, playersMeet, ranked, report } from "./report.js";
import { qualified, scrolling } from "./table.js";
import { margin, shortfall, signed } from "./words.js";

/** @import { Comparison } from "./data.d.ts" */
/** @import { Child } from "./dom.js" */
/** @typedef {{ most: number, style: string, content: (comparison: Comparison) => Child[], legend: string }} Layout */

/**
 * The more players there are, the less a cell says, so that all the columns fit a desktop's window.
 * @type {Layout[]}
 */
const LAYOUTS = [
  {
    most: 5,
    style: "full",
    content: (comparison) => {
      const { lead, adjusted } = comparison;
      return [
        qualified(signed(lead.value, 2), margin(lead, 2)),
        playersMeet && html("small", {}, `won ${shareOf(comparison)}`),
        adjusted.value !== null && html("small", {}, `adjusted ${signed(adjusted.value, 2)} ${margin(adjusted, 2)}`),
      ];
    },
    legend: `A grey lead is within its error.${playersMeet ? " A draw counts as half a win." : ""}`,
  },
  {
    most: 18,
    style: "compact",
    content: ({ lead }) => [signed(lead.value, Math.abs(lead.value ?? 0) < 10 ? 1 : 0)],
    legend: "A grey lead is within its error.",
  },
  {
    most: Infinity,
    style: "compact dense",
    content: (comparison) => [{ ahead: "+", behind: "−", level: "≈" }[sideOf(comparison)]],
    legend: "+ is a clear lead, − a clear loss, and ≈ is within its error.",
  },
];

/** @type {(comparison: Comparison, layout: Layout, widest: number) => HTMLElement} */
function comparisonCell(comparison, layout, widest) {
  const { a, b, lead } = comparison;
  const link = html("a", { href: address.games(a, b), title: inWords(comparison) }, ...layout.content(comparison));
  return html("td", { class: `tinted ${sideOf(comparison)}`, "--strength": Math.abs(lead.value ?? 0) / widest }, link);
}

export function crosstable() {
  const players = ranked.slice(0, report.inCrosstable);
  const comparisons = players.map((player) => comparisonsOf(player).filter(({ b }) => players.includes(b)));
  const leads = comparisons.flat().map(({ lead }) => lead.value ?? 0);
  if (leads.length === 0) return null;
  const widest = Math.max(...leads) || 1;
  const [layout] = LAYOUTS.filter(({ most }) => players.length <= most);
  const headings = players.map((player) => html("th", { scope: "col" }, rankedLink(player)));
  const rows = players.map((player, row) => {
    const cells = players.map((other) => {
      const comparison = comparisons[row].find(({ b }) => b === other);
      return comparison ? comparisonCell(comparison, layout, widest) : html("td");
    });
    return html("tr", {}, html("th", { scope: "row", class: "text" }, rankedLink(player)), ...cells);
  });
  const grid = html(
    "table",
    { class: `crosstable ${layout.style}` },
    html("thead", {}, html("tr", {}, html("td"), ...headings)),
    html("tbody", {}, ...rows),
  );
  const where = playersMeet ? "in their games with each other" : "on the same boards";
  const explanation = `The row’s lead over the column, in points per game ${where}. ${layout.legend} Choose a cell for its figures and games.`;
  const cut = shortfall(players.length, ranked.length, "player");
  return card("Crosstable", explanation + cut, scrolling("Crosstable", grid));
}
