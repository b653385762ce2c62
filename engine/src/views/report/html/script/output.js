// What the players printed: call by call under a replay, and as the means of their metrics.

import { card, html, rankedLink } from "./dom.js";
import { nameOf, report } from "./report.js";
import { table } from "./table.js";
import { figure } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Metric } from "./data.d.ts" */

/** @type {(board: Board, wanted: number) => HTMLElement[]} */
function callsAt({ game: { output = [], seats }, lastFrame }, wanted) {
  const frame = Math.min(wanted, lastFrame);
  return output
    .filter(({ frames: [first, last] }) => first <= frame && frame <= last)
    .flatMap(({ seat, moment, text }) => [
      html("dt", {}, html("bdi", {}, nameOf(seats[seat].player)), `, ${moment}`),
      html("dd", {}, html("pre", {}, text)),
    ]);
}

/**
 * A panel that follows the boards' frame. It has no element if nobody printed in their games.
 * @type {(boards: Board[]) => { element: HTMLElement | false, show: (frame: number) => void }}
 */
export function outputPanel(boards) {
  const list = html("dl", { class: "output", role: "region", "aria-label": "What the players printed", tabindex: 0 });
  const show = (/** @type {number} */ frame) => {
    const calls = boards.flatMap((board) => callsAt(board, frame));
    list.replaceChildren(...(calls.length > 0 ? calls : [html("dt", {}, "Nothing was printed at this move.")]));
  };
  return { element: boards.some(({ game }) => game.output?.length) && list, show };
}

/** @type {(players: number[]) => HTMLElement | null} */
export function metrics(players) {
  const { items, total } = report.metrics;
  const wanted = new Set(players);
  const rows = items.filter(({ player }) => wanted.has(player));
  if (rows.length === 0) return null;
  /** @type {(import("./table.js").Column<Metric> | false)[]} */
  const columns = [
    players.length > 1 && { title: "Player", style: "text", cell: ({ player }) => rankedLink(player) },
    { title: "Metric", style: "text", cell: ({ name }) => html("bdi", {}, name) },
    { title: "Mean", cell: ({ mean }) => mean },
    { title: "Times", cell: ({ count }) => figure(count) },
  ];
  const rest = items.length < total ? " The page lacks room for the lower ranks’, which the JSON report has." : "";
  const explanation = `The mean of each word like nodes=1234 that was printed in a game that counts.${rest}`;
  return card(
    "Metrics",
    explanation,
    table("Metrics", columns, rows, players.length > 1 ? ({ player }) => nameOf(player) : undefined),
  );
}
