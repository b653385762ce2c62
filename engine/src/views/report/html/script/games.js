// The list of the games that the page can replay.

import { card, html, menu, playerLink } from "./dom.js";
import { address, nameOf, playerIn, playersMeet, report } from "./report.js";
import { table } from "./table.js";
import { capitalised, counted, duration, figure } from "./words.js";

/** @import { Replay } from "./data.d.ts" */
/** @import { Changes } from "./place.js" */
/** @import { Column } from "./table.js" */

export function selectionNote() {
  const { games, replays, selection } = report;
  if (games === 0) return "No game has been played.";
  if (selection.whole) return `The page holds every game of the run.`;
  const company = playersMeet
    ? "the first round of each pair in the crosstable, and the return game of each"
    : "the first board, and the leaders’ games on all those boards";
  const cut = selection.cut
    ? " Not all of those fit, so the most telling of each kind, and the best ranked players’, came first."
    : "";
  return (
    `The page holds ${figure(replays.length)} of ${counted(games, "game")}: up to ${selection.each} each of every player’s ` +
    `worst, best, slowest and first forfeited games, ${company}.${cut} Figures and charts count all games, and “ringside replay” shows any.`
  );
}

/** @type {(game: Replay) => string} */
export function whereDealt({ round, size }) {
  return `${playersMeet ? "Round" : "Board"} ${round}, ${size.replace("x", "×")}.`;
}

/**
 * A table of games, as `player` sees them if there is one. Each opens beside `rival`'s game on the same deal.
 * @type {(label: string, games: Replay[], player?: number, rival?: Map<number, Replay>) => HTMLElement}
 */
export function gameTable(label, games, player, rival) {
  const own = (/** @type {Replay} */ { seats }) => seats.find((seat) => seat.player === player) ?? seats[0];
  const other = (/** @type {Replay} */ game) =>
    game.seats.find((seat) => seat !== own(game)) ?? rival?.get(game.round)?.seats[0];
  const link = (/** @type {Replay} */ { id, round }) => {
    const beside = rival?.get(round);
    return html("a", { href: address.game(id) + (beside ? `&beside=${beside.id}` : "") }, `▸\u00a0${id}`);
  };
  const result = (/** @type {Replay} */ game) => {
    const scores = [own(game), other(game)].flatMap((seat) => (seat ? [figure(seat.score)] : []));
    return html("span", {}, game.fault && html("span", { class: "tag" }, game.fault.kind), scores.join("–"));
  };
  const paired = playersMeet || rival !== undefined;
  /** @type {(Column<Replay> | false)[]} */
  const columns = [
    { title: "Game", style: "text", cell: link, key: ({ id }) => id },
    player === undefined && {
      title: playersMeet ? "First" : "Player",
      style: "text",
      cell: (game) => playerLink(own(game).player),
    },
    paired && {
      title: player === undefined ? "Second" : "Against",
      style: "text",
      cell: (game) => playerLink((other(game) ?? own(game)).player),
    },
    report.sizes.total > 1 && { title: "Size", style: "wide", cell: ({ size }) => size.replace("x", "×") },
    !playersMeet && { title: "Board", style: "wide", cell: ({ round }) => `${round}`, key: ({ round }) => round },
    { title: capitalised(report.game.score), cell: result, key: (game) => own(game).score - (other(game)?.score ?? 0) },
    { title: "Points", style: "wide", cell: (game) => figure(own(game).points, 2), key: (game) => own(game).points },
    {
      title: "Time",
      style: player === undefined && paired ? "wide" : "",
      cell: (game) => duration(own(game).time),
      key: (game) => own(game).time,
    },
  ];
  return table(label, columns, games);
}

/** @type {(player: number | undefined) => Replay[]} */
function gamesOf(player) {
  return report.replays.filter(({ seats }) => player === undefined || seats.some((seat) => seat.player === player));
}

/** @type {(label: string, chosen: number | undefined, changes: (place?: number) => Changes, except?: number) => HTMLElement} */
function playerMenu(label, chosen, changes, except) {
  const players = [...report.players.keys()].filter((player) => player !== except);
  return menu(label, [
    { text: "anyone", changes: changes(), chosen: chosen === undefined },
    ...players.map((player) => ({ text: nameOf(player), changes: changes(player + 1), chosen: player === chosen })),
  ]);
}

/** @type {(route: URLSearchParams) => HTMLElement[]} */
export function gamesView(route) {
  const player = playerIn(route, "of");
  const against = player === undefined ? undefined : playerIn(route, "against");
  const theirs = new Set(gamesOf(against));
  const rival =
    playersMeet || against === undefined ? undefined : new Map([...theirs].map((game) => [game.round, game]));
  const games = gamesOf(player).filter((game) => (rival ? rival.has(game.round) : theirs.has(game)));
  const menus = html(
    "div",
    { class: "choices" },
    playerMenu("Player", player, (of) => ({ of, against: undefined })),
    player !== undefined && playerMenu("Against", against, (against) => ({ against }), player),
  );
  const list =
    games.length > 0 ? gameTable("Games", games, player, rival) : html("p", {}, "The page has no such game.");
  return [report.games === 0 ? card("Games", selectionNote()) : card("Games", selectionNote(), menus, list)];
}
