// All that the page knows of one player.

import { headToHead } from "./comparisons.js";
import { card, fact, html, rankBadge } from "./dom.js";
import { faultEntry } from "./faults.js";
import { gameTable, selectionNote } from "./games.js";
import { heatMaps } from "./heat.js";
import { withoutLuck } from "./luck.js";
import { caveatsAbout } from "./notes.js";
import { metrics } from "./output.js";
import { address, playerIn, playersMeet, replays, report } from "./report.js";
import { ownSizes } from "./sizes.js";
import { spreads } from "./spread.js";
import { matchesOf, meritFacts } from "./stages.js";
import { duration, figure, margin, signed } from "./words.js";

/** @import { Pick } from "./data.d.ts" */

/** @type {[Pick, string][]} */
const PICKS = [
  ["forfeited", "Forfeited"],
  ["worst", "Worst"],
  ["best", "Best"],
  ["slowest", "Slowest"],
];

/** @type {(player: number) => HTMLElement} */
function facts(player) {
  const { games, points, adjusted, tooLucky, lead, close, base, time, record, rating, faults } = report.players[player];
  const hasLead = report.even && lead.value !== null;
  return html(
    "dl",
    { class: "facts" },
    ...meritFacts(player),
    fact("Points per game", figure(points.value, 3), margin(points, 3)),
    adjusted.value !== null && fact("Adjusted", figure(adjusted.value, 3), margin(adjusted, 3)),
    tooLucky && fact("Adjusted", html("span", { class: "bad" }, "too lucky")),
    hasLead &&
      fact("Ahead of the next by", figure(lead.value, 3), margin(lead, 3) + (close ? ", which could be chance" : "")),
    report.penalises && fact("Without the penalty", figure(base, 3)),
    fact("Time per game", duration(time)),
    fact(
      "Games",
      figure(games),
      playersMeet && `won ${figure(record[0])}, drew ${figure(record[1])}, lost ${figure(record[2])}`,
    ),
    rating.value !== null && fact("Elo", signed(rating.value, 0), margin(rating, 0)),
    fact("Faults", figure(faults)),
  );
}

/** @type {(route: URLSearchParams) => import("./dom.js").Child[]} */
export function playerView(route) {
  const index = playerIn(route, "player");
  if (index === undefined)
    return [card("There is no such player", null, html("a", { href: "#" }, "See the standings"))];
  const player = report.players[index];
  const title = html("span", { class: "ranked" }, rankBadge(index), html("bdi", {}, player.name));
  const explanation = player.disqualified ? report.notes.disqualified : report.notes.scoring;
  const faults = report.faults.items.filter((group) => group.player === index);
  const lists = PICKS.filter(([kind]) => player.picks[kind].some((id) => replays.has(id))).map(([kind, which]) => {
    const heading = `${which} ${report.ladder ? "practice games" : "games"}`;
    const games = player.picks[kind].flatMap((id) => replays.get(id) ?? []);
    return card(heading, null, gameTable(heading, games, index));
  });
  return [
    card(title, explanation, facts(index), html("a", { href: address.games(index) }, "All of its games in this page")),
    caveatsAbout(index),
    matchesOf(index),
    faults.length > 0 && card("Faults", null, ...faults.map(faultEntry)),
    lists.length > 0
      ? html("div", { class: "pair" }, ...lists)
      : player.games > 0 && card("No room for its games", selectionNote()),
    headToHead(index),
    player.games > 0 && ownSizes(index),
    withoutLuck([index]),
    spreads([index]),
    heatMaps([index]),
    metrics([index]),
  ];
}
