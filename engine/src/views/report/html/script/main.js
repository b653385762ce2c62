// The report's page, and its views.

import { crosstable } from "./crosstable.js";
import { html } from "./dom.js";
import { faultsView } from "./faults.js";
import { showPage } from "./frame.js";
import { gamesView } from "./games.js";
import { heatMaps } from "./heat.js";
import { hiderMaps, hiderStandings, huntersAgainstHiders } from "./hiders.js";
import { withoutLuck } from "./luck.js";
import { playerCaveats, prizes, runCaveats, sequentialTest } from "./notes.js";
import { metrics } from "./output.js";
import { playerView } from "./player.js";
import { featuredGame, replayView } from "./replay.js";
import { ranked, report } from "./report.js";
import { setupView } from "./setup.js";
import { bySize } from "./sizes.js";
import { spreads } from "./spread.js";
import { knockoutBracket, swissStages } from "./stages.js";
import { standings } from "./standings.js";
import { tradeoff } from "./tradeoff.js";
import { counted, figure } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { View } from "./frame.js" */

/** @type {View} */
const OVERVIEW = { tab: "standings", draw: overview };

/**
 * By the first key of the address.
 * @type {Map<string | undefined, View>}
 */
const VIEWS = new Map([
  ["player", { tab: "standings", draw: playerView }],
  ["games", { tab: "games", draw: gamesView }],
  ["game", { tab: "games", draw: replayView }],
  ["faults", { tab: "faults", draw: faultsView }],
  ["setup", { tab: "setup", draw: setupView }],
]);

function overview() {
  const verdict = [sequentialTest(), prizes(), knockoutBracket(), standings(), playerCaveats(), swissStages()];
  verdict.push(hiderStandings());
  if (ranked.length === 0) return verdict;
  const pictures = html("div", { class: "pair uneven" }, tradeoff(), featuredGame());
  return [
    ...verdict,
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

const playersFaults = report.players.reduce((sum, { faults }) => sum + faults, 0);
const faultsAndRejections = playersFaults + (report.hiders?.faultCount ?? 0) + report.rejected.total;
const tabs = [
  html("a", { href: "#standings" }, "Standings"),
  html("a", { href: "#games" }, "Games"),
  html(
    "a",
    { href: "#faults" },
    "Faults",
    faultsAndRejections > 0 && html("span", { class: "tag" }, figure(faultsAndRejections)),
  ),
  html("a", { href: "#setup" }, "Setup"),
];
const facts = [
  report.game.title,
  counted(report.players.length, "player"),
  ...(report.hiders ? [counted(report.hiders.rows.total, "hider")] : []),
  counted(report.games, "game"),
  report.setup.started.slice(0, 10).replaceAll("-", "\u2011"),
];
const footer = `Played and timed by Ringside ${report.setup.engine}. The page can replay ${figure(report.replays.length)} of ${counted(report.games, "game")}.`;
showPage({ views: VIEWS, home: OVERVIEW, tabs, facts, banner: runCaveats, footer });
