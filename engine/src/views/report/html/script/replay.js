// The replay viewer. Players that play alone are shown two at a time, on the same deal.

import { Board } from "./board.js";
import { card, gameLink, html, menu } from "./dom.js";
import { selectionNote, whereDealt } from "./games.js";
import { address, nameOf, numberIn, playersMeet, replays, report } from "./report.js";
import { transport } from "./transport.js";

/** @import { Replay } from "./data.d.ts" */

const FEATURED_ROWS = 8;

/**
 * The other games in the page that make one sample with this one: its return game, or other players' on its deal.
 * @type {(game: Replay) => Replay[]}
 */
function companionsOf(game) {
  const players = (/** @type {Replay} */ { seats }) =>
    playersMeet
      ? seats
          .map(({ player }) => player)
          .sort()
          .join()
      : "";
  const alike = report.replays.filter(
    (other) => other !== game && other.round === game.round && other.size === game.size,
  );
  return alike
    .filter((other) => players(other) === players(game))
    .sort((a, b) => a.seats[0].player - b.seats[0].player);
}

/** @type {(board: Board) => HTMLElement} */
function stage({ scoreboard, picture, note }) {
  return html("div", { class: "stage" }, scoreboard, html("div", { class: "window" }, picture), note);
}

/**
 * The switch between boards that fit the window, and boards that are legible and scroll.
 * @type {(stages: HTMLElement) => HTMLElement}
 */
function enlarger(stages) {
  const box = html("input", { type: "checkbox" });
  box.addEventListener("change", () => stages.classList.toggle("enlarged", box.checked));
  return html("label", { class: "menu" }, box, "Enlarge");
}

/** @type {(board: Board) => HTMLElement | null} */
function forfeit({ game: { fault, seats } }) {
  if (!fault) return null;
  const culprit = html("bdi", {}, nameOf(seats[fault.seat].player));
  return html(
    "div",
    { class: "forfeit" },
    html("b", {}, culprit, ` forfeited: ${fault.kind}`),
    html("pre", {}, fault.detail),
  );
}

/** @type {(game: Replay, companions: Replay[], beside: Replay | undefined) => import("./dom.js").Child} */
function companionChoice(game, companions, beside) {
  if (companions.length === 0) return null;
  if (playersMeet) return gameLink(companions[0].id, "The return game, with seats swapped");
  const choice = (/** @type {Replay} */ other) => ({
    text: nameOf(other.seats[0].player),
    href: `${address.game(game.id)}&beside=${other.id}`,
    chosen: other === beside,
  });
  return menu("Beside", companions.map(choice));
}

/** @type {(route: URLSearchParams, signal: AbortSignal) => HTMLElement[]} */
export function replayView(route, signal) {
  const game = replays.get(numberIn(route, "game") ?? -1);
  if (!game)
    return [
      card("That game is not in this page", selectionNote(), html("a", { href: "#games" }, "See the games that are")),
    ];
  const companions = companionsOf(game);
  const beside = playersMeet
    ? undefined
    : (companions.find(({ id }) => id === numberIn(route, "beside")) ?? companions.at(0));
  const boards = (beside ? [game, beside] : [game]).map((shown) => new Board(shown));
  const last = Math.max(...boards.map((board) => board.lastFrame));

  const link = html("a", {}, "Link to this move");
  /** @type {(frame: number, playing: boolean) => void} */
  const show = (frame, playing) => {
    for (const board of boards) {
      board.note.ariaLive = playing ? "off" : "polite";
      board.show(frame);
    }
    link.href = `${address.game(game.id)}${beside ? `&beside=${beside.id}` : ""}&move=${frame}`;
  };
  const keys = html(
    "span",
    { class: "wide" },
    " Keys: ← and → step, ten at a time with Shift; Home and End jump; Space plays.",
  );
  const isVoid = game.seats.some(({ player }) => report.players[player].disqualified);
  const stages = html("div", { class: "stages" }, ...boards.map(stage));
  const viewer = card(
    `Game ${game.id}`,
    whereDealt(game) + (isVoid ? " It counts for nobody, because of a disqualification." : ""),
    stages,
    transport(numberIn(route, "move") ?? last, last, show, signal),
    ...boards.map(forfeit),
    html("div", { class: "choices" }, companionChoice(game, companions, beside), enlarger(stages), link),
    html("p", { class: "note" }, boards[0].key, keys),
  );
  viewer.classList.add("viewer");
  return [viewer];
}

/** A game between the first two in rank, on the size that is nearest to filling a card. */
function summit() {
  const misfit = (/** @type {Replay} */ { size }) => Math.abs(parseInt(size) - FEATURED_ROWS);
  const games = report.replays.filter(({ seats, fault }) => !fault && seats.every(({ player }) => player < 2));
  return games.sort((a, b) => misfit(a) - misfit(b)).at(0);
}

/** The end of one game, as a way into the viewer. */
export function featuredGame() {
  const meeting = playersMeet ? summit() : undefined;
  const game = meeting ?? replays.get(report.players[0].picks.best[0]);
  if (!game) return null;
  const board = new Board(game);
  board.show(board.lastFrame);
  const picture = html("a", { href: address.game(game.id), "aria-label": `Replay game ${game.id}` }, board.picture);
  const explanation = html("span", {}, `${whereDealt(game)} `, gameLink(game.id, "Replay it"));
  const title = meeting ? "The top two meet" : "The leader’s best game";
  return card(title, explanation, html("div", { class: "stage featured" }, board.scoreboard, picture));
}
