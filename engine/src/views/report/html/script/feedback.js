// One entrant's page. It takes the place of main.js.

import { card, html, tab } from "./dom.js";
import { showPage } from "./frame.js";
import { gameTable } from "./games.js";
import { replayView } from "./replay.js";
import { numberIn, replays, report } from "./report.js";
import { table } from "./table.js";
import { counted, figure } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Block, Feedback, Table } from "./feedback.d.ts" */
/** @import { View } from "./frame.js" */

const { sections } = /** @type {Feedback} */ (/** @type {unknown} */ (report));
const ENTRANT = 0;

/** @type {(title: string, shown: Table) => Child[]} */
function tableOf(title, { caption, headings, names, rows }) {
  const columns = headings.map((heading, index) => ({
    title: heading,
    style: index < names ? "text" : "",
    cell: (/** @type {string[]} */ row) => html("bdi", {}, row[index]),
  }));
  return [caption && html("p", { class: "note" }, caption), table(title, columns, rows)];
}

/** @type {(title: string, block: Block) => Child[]} */
function blockOf(title, { sentences, quoted, table: shown }) {
  if (shown) return tableOf(title, shown);
  return [...(sentences ?? []).map((sentence) => html("p", {}, sentence)), quoted && html("pre", {}, quoted)];
}

function overview() {
  const cards = sections.map(({ title, blocks }) =>
    card(title, null, ...blocks.flatMap((block) => blockOf(title, block))),
  );
  const forfeited = report.replays.filter(({ fault, seats }) => fault && seats[fault.seat].player === ENTRANT);
  const forfeits = forfeited.length > 0 && card("Forfeited games", null, gameTable("Forfeits", forfeited, ENTRANT));
  return [...cards, forfeits];
}

function gamesList() {
  const { games, replays } = report;
  if (replays.length === 0) return overview();
  const note =
    replays.length === games
      ? "The page holds all of its games."
      : `The page holds ${figure(replays.length)} of its ${counted(games, "game")}: the first that it forfeited, its ` +
        "worst, slowest and best, and then those of the earliest rounds.";
  return [card("Games", note, gameTable("Games", replays, ENTRANT))];
}

/** @type {View["draw"]} */
const replayIfHeld = (route, signal) =>
  replays.has(numberIn(route, "game") ?? -1) ? replayView(route, signal) : gamesList();

showPage({
  views: new Map([
    ["games", { tab: "games", draw: gamesList }],
    ["game", { tab: "games", draw: replayIfHeld }],
  ]),
  home: { tab: "result", draw: overview },
  frame: () => ({
    tabs: [tab("result", "Result"), ...(replays.size > 0 ? [tab("games", "Games")] : [])],
    facts: [report.game.title, counted(report.games, "game")],
    footer: "Played and timed by Ringside.",
  }),
});
