// Faults, and entries that could not play.

import { card, gameLink, html, rankedLink } from "./dom.js";
import { hiderFaults } from "./hiders.js";
import { address, report } from "./report.js";
import { counted, shortfall } from "./words.js";

/** @import { FaultGroup } from "./data.d.ts" */

/** @type {(group: FaultGroup) => HTMLElement} */
export function faultEntry({ player, kind, count, game, detail }) {
  const first = game === null ? [] : [count > 1 ? ", first " : ": ", gameLink(game, `game ${game}`)];
  const when = html("span", {}, counted(count, "game"), ...first);
  const all =
    count > 1 && game !== null && html("a", { href: `${address.games(player)}&only=own-forfeits` }, "Its forfeits");
  const heading = html("div", {}, rankedLink(player), html("span", { class: "tag" }, kind), when, all);
  return html("div", { class: "entry" }, heading, html("pre", {}, detail));
}

export function faultsView() {
  const { faults, rejected } = report;
  const rule = `A fault forfeits one game. DQ marks a player with too many, which is disqualified. ${report.notes.disqualified}`;
  const explanation =
    faults.total === 0
      ? "No player has forfeited a game."
      : rule + shortfall(faults.items.length, faults.total, "reason");
  const refusals = rejected.items.map(({ file, reason }) =>
    html("div", { class: "entry" }, html("code", {}, file), html("pre", {}, reason)),
  );
  const which = report.ladder
    ? "The latest version of each of these could not play. An earlier one that could is still in the standings."
    : "These were entered, but could not play.";
  const why = which + shortfall(refusals.length, rejected.total, "file");
  return [
    card("Faults", explanation, ...faults.items.map(faultEntry)),
    hiderFaults(),
    rejected.total > 0 && card("Rejected entries", why, ...refusals),
  ];
}
