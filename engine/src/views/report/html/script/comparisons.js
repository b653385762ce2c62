// One player's results against the others.

import { card, html, rankedLink } from "./dom.js";
import { address, nameOf, playersMeet, report } from "./report.js";
import { qualified, table } from "./table.js";
import { counted, figure, margin, signed } from "./words.js";

/** @import { Estimate, Comparison } from "./data.d.ts" */

/** @type {(estimate: Estimate) => Estimate} */
const negated = ({ value, error }) => ({ value: value && -value, error });

/** @type {(comparison: Comparison) => Comparison} */
function reversed({ a, b, lead, clear, adjusted, share, elo }) {
  const rest = share === null ? null : 1 - share;
  return { a: b, b: a, lead: negated(lead), clear, adjusted: negated(adjusted), share: rest, elo: negated(elo) };
}

/**
 * A player's comparisons, with it as `a`, in order of the opponent's rank.
 * @type {(player: number) => Comparison[]}
 */
export function comparisonsOf(player) {
  const own = report.comparisons.filter(({ a, b }) => a === player || b === player);
  return own
    .map((comparison) => (comparison.a === player ? comparison : reversed(comparison)))
    .sort((one, other) => one.b - other.b);
}

/** @type {(comparison: Comparison) => string} */
export const shareOf = ({ share }) => `${figure(100 * (share ?? 0), 1)}%`;

/** @type {(comparison: Comparison) => "ahead" | "behind" | "level"} */
export function sideOf({ lead, clear }) {
  if (!clear) return "level";
  return (lead.value ?? 0) > 0 ? "ahead" : "behind";
}

/** @type {(comparison: Comparison) => string} */
export function inWords(comparison) {
  const { a, b, lead, clear } = comparison;
  const value = lead.value ?? 0;
  const gap = `${figure(Math.abs(value), 3)} ${margin(lead, 3)} points a game${clear ? "" : ", which could be chance"}`;
  const share = playersMeet ? ` It won ${shareOf(comparison)} of their games.` : "";
  return `${nameOf(a)} ${value < 0 ? "trails" : "leads"} ${nameOf(b)} by ${gap}.${share}`;
}

/** @type {(player: number) => HTMLElement | null} */
export function headToHead(player) {
  const { opponents } = report.players[player];
  if (opponents === 0) return null;
  const comparisons = comparisonsOf(player);
  const leadCell = (/** @type {Comparison} */ comparison) => {
    const { lead } = comparison;
    return html("span", { class: `tinted ${sideOf(comparison)}` }, qualified(signed(lead.value, 3), margin(lead, 3)));
  };
  /** @type {(import("./table.js").Column<Comparison> | false)[]} */
  const columns = [
    { title: "Against", style: "text", cell: ({ b }) => rankedLink(b), key: ({ b }) => b },
    { title: "Lead", cell: leadCell, key: ({ lead }) => lead.value },
    comparisons.some(({ adjusted }) => adjusted.value !== null) && {
      title: "Adjusted",
      style: "wide",
      cell: ({ adjusted }) => qualified(signed(adjusted.value, 3), margin(adjusted, 3)),
    },
    playersMeet && { title: "Won", style: "wide", cell: shareOf },
    playersMeet && { title: "Elo", style: "wide", cell: ({ elo }) => qualified(signed(elo.value, 0), margin(elo, 0)) },
    { title: "Replay", cell: ({ a, b }) => html("a", { href: address.games(a, b) }, "games") },
  ];
  const cut =
    comparisons.length < opponents
      ? ` The page has room for ${figure(comparisons.length)} of its ${counted(opponents, "opponent")}; “ringside report --format pairs-csv” has them all.`
      : "";
  const explanation = `Its lead is how many points per game fewer it has than the other. A grey lead is within its error.${cut}`;
  const list = comparisons.length > 0 && table("Head to head", columns, comparisons, ({ b }) => nameOf(b));
  return card("Head to head", explanation, list);
}
