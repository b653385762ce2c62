// The views that a report and a ladder both have, and the frame around them.

import { crosstable } from "./crosstable.js";
import { html, tab } from "./dom.js";
import { faultsView } from "./faults.js";
import { gamesView } from "./games.js";
import { heatMaps } from "./heat.js";
import { hiderMaps, hiderStandings, huntersAgainstHiders } from "./hiders.js";
import { withoutLuck } from "./luck.js";
import { playerCaveats, prizes, sequentialTest } from "./notes.js";
import { metrics } from "./output.js";
import { playerView } from "./player.js";
import { featuredGame, replayView } from "./replay.js";
import { isLadder, ranked, report } from "./report.js";
import { bySize } from "./sizes.js";
import { spreads } from "./spread.js";
import { knockoutBracket, swissStages } from "./stages.js";
import { standings } from "./standings.js";
import { tradeoff } from "./tradeoff.js";
import { counted, figure } from "./words.js";

/** @import { View } from "./frame.js" */

/** @type {View} */
export const OVERVIEW = { tab: "standings", draw: overview };

/**
 * By the first key of the address.
 * @type {Map<string | undefined, View>}
 */
export const VIEWS = new Map([
  ["player", { tab: "standings", draw: playerView }],
  ["games", { tab: "games", draw: gamesView }],
  ["game", { tab: "games", draw: replayView, isStill: true }],
  ["faults", { tab: "faults", draw: faultsView }],
]);

function overview() {
  const results = [
    sequentialTest(),
    prizes(),
    knockoutBracket(),
    standings(),
    playerCaveats(),
    swissStages(),
    hiderStandings(),
  ];
  if (ranked.length === 0) return results;
  const pictures = html("div", { class: "pair uneven" }, tradeoff(), featuredGame());
  return [
    ...results,
    huntersAgainstHiders(),
    hiderMaps(),
    withoutLuck(ranked),
    pictures,
    crosstable(),
    bySize(),
    spreads(ranked),
    heatMaps(ranked),
    metrics(ranked),
  ];
}

/**
 * What stands around every view. `ownTabs` follow those of the views here.
 * @type {(...ownTabs: HTMLAnchorElement[]) => import("./frame.js").Frame}
 */
export function reportFrame(...ownTabs) {
  const playersFaults = report.players.reduce((sum, { faults }) => sum + faults, 0);
  const faultsAndRejections = playersFaults + (report.hiders?.faultCount ?? 0) + report.rejected.total;
  const count = faultsAndRejections > 0 && html("span", { class: "tag" }, figure(faultsAndRejections));
  const replayable = isLadder
    ? counted(report.replays.length, "practice game")
    : `${figure(report.replays.length)} of ${counted(report.games, "game")}`;
  return {
    tabs: [tab("standings", "Standings"), tab("games", "Games"), tab("faults", "Faults", count), ...ownTabs],
    facts: [
      report.game.title,
      counted(report.players.length, "player"),
      ...(report.hiders ? [counted(report.hiders.rows.total, "hider")] : []),
      counted(report.games, "game"),
      report.setup.started.slice(0, 10).replaceAll("-", "\u2011"),
    ],
    footer: `Played and timed by Ringside ${report.setup.engine}. The page can replay ${replayable}.`,
  };
}
