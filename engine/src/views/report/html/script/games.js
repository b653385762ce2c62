// The list of the games that the page can replay.

import { comparisonsOf, inWords } from "./comparisons.js";
import { card, html, menu, playerLink } from "./dom.js";
import { address, isLadder, isVoid, keyOf, nameOf, playerIn, playersMeet, report } from "./report.js";
import { table } from "./table.js";
import { capitalised, counted, duration, figure } from "./words.js";

/** @import { Replay } from "./data.d.ts" */
/** @import { Changes } from "./place.js" */
/** @import { Column } from "./table.js" */

export function selectionNote() {
  const { games, replays, selection } = report;
  if (isLadder)
    return `The ${playersMeet ? "openings" : "boards"} that count are secret. These are practice games, on others, and count for nothing.`;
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
export function whereDealt({ round, hider, size }) {
  const deal = playersMeet ? "round" : "board";
  const placed = hider === undefined ? "" : `, placed by ${hider}`;
  return `${capitalised(isLadder ? `practice ${deal}` : deal)} ${round}, ${size.replace("x", "×")}${placed}.`;
}

/**
 * Says who forfeited a game, as `player` sees it if there is one.
 * @type {(game: Replay, player?: number) => HTMLElement | null}
 */
function forfeitTag({ fault, seats }, player) {
  if (!fault) return null;
  const kind = html("span", { class: "wide" }, `: ${fault.kind}`);
  const isOwn = !playersMeet || seats[fault.seat].player === player;
  if (isOwn) return html("span", { class: "tag" }, "forfeited", kind);
  if (player !== undefined) return html("span", { class: "tag plain" }, "opponent forfeited");
  return html("span", { class: "tag" }, `${["first", "second"][fault.seat]} forfeited`, kind);
}

/** @type {(game: Replay) => HTMLElement} */
const seating = ({ seats }) => html("span", { class: "seating" }, ...seats.map(({ player }) => playerLink(player)));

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
    const tags = [
      forfeitTag(game, player),
      rival?.get(game.round)?.fault && html("span", { class: "tag plain" }, "opponent forfeited"),
      isVoid(game) && html("span", { class: "tag plain" }, "in nobody’s points"),
    ];
    return html("span", { class: "result" }, ...tags, html("span", {}, scores.join("–")));
  };
  const points = (/** @type {Replay} */ game) => (isVoid(game) ? null : own(game).points);
  const paired = playersMeet || rival !== undefined;
  /** @type {(Column<Replay> | false)[]} */
  const columns = [
    { title: "Game", style: "text", cell: link, key: ({ id }) => id },
    player === undefined && { title: playersMeet ? "First and second" : "Player", style: "text", cell: seating },
    player !== undefined &&
      paired && { title: "Against", style: "text", cell: (game) => playerLink((other(game) ?? own(game)).player) },
    report.sizes.total > 1 && { title: "Size", style: "wide", cell: ({ size }) => size.replace("x", "×") },
    !playersMeet && { title: "Board", style: "wide", cell: ({ round }) => `${round}`, key: ({ round }) => round },
    { title: capitalised(report.game.score), cell: result, key: (game) => own(game).score - (other(game)?.score ?? 0) },
    { title: "Points", style: "wide", cell: (game) => figure(points(game), 2), key: points },
    {
      title: "Time",
      style: paired ? "wide" : "",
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

/** @type {(label: string, chosen: number | undefined, changes: (key?: string) => Changes, except?: number) => HTMLElement} */
function playerMenu(label, chosen, changes, except) {
  const players = [...report.players.keys()].filter((player) => player !== except);
  return menu(label, [
    { text: "anyone", changes: changes(), chosen: chosen === undefined },
    ...players.map((player) => ({ text: nameOf(player), changes: changes(keyOf(player)), chosen: player === chosen })),
  ]);
}

/**
 * The kinds of game that the list can be narrowed to, by their names in the address.
 * @type {(player: number | undefined) => { name?: string, text: string, admits: (game: Replay) => boolean }[]}
 */
function filtersFor(player) {
  const isOwnForfeit = (/** @type {Replay} */ { fault, seats }) =>
    fault !== null && seats[fault.seat].player === player;
  return [
    { text: "all games", admits: () => true },
    { name: "forfeits", text: "forfeits", admits: ({ fault }) => fault !== null },
    ...(player === undefined ? [] : [{ name: "own-forfeits", text: "its own forfeits", admits: isOwnForfeit }]),
    {
      name: "counted",
      text: isLadder ? "games of players in the running" : "games that count",
      admits: (game) => !isVoid(game),
    },
  ];
}

/** @type {(route: URLSearchParams) => HTMLElement[]} */
export function gamesView(route) {
  const player = playerIn(route, "of");
  const against = player === undefined ? undefined : playerIn(route, "against");
  const theirs = new Set(gamesOf(against));
  const rival =
    playersMeet || against === undefined ? undefined : new Map([...theirs].map((game) => [game.round, game]));
  const filters = filtersFor(player);
  const filter = filters.find(({ name }) => name === route.get("only")) ?? filters[0];
  const shared = gamesOf(player).filter((game) => (rival ? rival.has(game.round) : theirs.has(game)));
  const games = shared.filter(filter.admits);
  const kinds = filters.map(({ name, text }) => ({ text, changes: { only: name }, chosen: name === filter.name }));
  const menus = html(
    "div",
    { class: "choices" },
    playerMenu("Player", player, (of) => ({ of, against: undefined })),
    player !== undefined && playerMenu("Against", against, (against) => ({ against }), player),
    menu("Show", kinds),
  );
  const comparison = player !== undefined && comparisonsOf(player).find(({ b }) => b === against);
  const verdict = comparison && html("p", { class: "verdict" }, inWords(comparison));
  const list =
    games.length > 0 ? gameTable("Games", games, player, rival) : html("p", {}, "The page has no such game.");
  return [report.games === 0 ? card("Games", selectionNote()) : card("Games", selectionNote(), menus, verdict, list)];
}
