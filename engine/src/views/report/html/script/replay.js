// The replay viewer. Players that play alone are shown two at a time, on the same deal.

import { Board } from "./board.js";
import { replayControls } from "./controls.js";
import { button, card, gameLink, html, menu } from "./dom.js";
import { selectionNote, whereDealt } from "./games.js";
import { outputPanel } from "./output.js";
import { addressWith, amendAddress } from "./place.js";
import { address, isLadder, isVoid, nameOf, numberIn, playersMeet, replays, report } from "./report.js";
import { reviewPanel } from "./review.js";
import { figure } from "./words.js";

/** @import { Replay } from "./data.d.ts" */

const FEATURED_ROWS = 8;

/**
 * The other games in the page that make one sample with this one: its return game, or other players' on its deal.
 * @type {(game: Replay) => Replay[]}
 */
function companionsOf(game) {
  const sameDeal = report.replays.filter(({ round, size }) => round === game.round && size === game.size);
  const others = sameDeal.filter((other) => other !== game);
  const isInGame = (/** @type {number} */ wanted) => game.seats.some(({ player }) => player === wanted);
  const hasSamePlayers = (/** @type {Replay} */ { seats }) => seats.every(({ player }) => isInGame(player));
  const companions = playersMeet ? others.filter(hasSamePlayers) : others;
  return companions.sort((a, b) => a.seats[0].player - b.seats[0].player);
}

/** @type {(board: Board, review: HTMLElement, signal: AbortSignal) => HTMLElement} */
function boardPanel(board, review, signal) {
  const observer = new ResizeObserver(() => board.follow());
  observer.observe(board.picture);
  signal.addEventListener("abort", () => observer.disconnect());
  return html("div", { class: "stage" }, board.scoreboard, board.window, board.note, review);
}

/**
 * The switch between boards that fit the window, and boards that are legible and scroll.
 * @type {(panels: HTMLElement, isEnlarged: boolean) => HTMLElement}
 */
function enlarger(panels, isEnlarged) {
  const box = html("input", { type: "checkbox" });
  box.checked = panels.classList.toggle("enlarged", isEnlarged);
  box.addEventListener("change", () => {
    panels.classList.toggle("enlarged", box.checked);
    amendAddress({ enlarge: box.checked ? "" : undefined });
    if (box.checked) panels.scrollIntoView();
  });
  return html("label", { class: "menu" }, box, "Enlarge");
}

/** @type {(board: Board) => HTMLElement | null} */
function forfeit({ game: { fault, seats }, lastFrame }) {
  if (!fault) return null;
  const forfeiter = html("bdi", {}, nameOf(seats[fault.seat].player));
  return html(
    "div",
    { class: "reason" },
    html("b", {}, forfeiter, ` forfeited at move ${figure(lastFrame)}: ${fault.kind}`),
    html("pre", { tabindex: 0 }, fault.detail),
  );
}

/** @type {(companions: Replay[], beside: Replay | undefined) => import("./dom.js").Child} */
function companionChoice(companions, beside) {
  if (companions.length === 0) return null;
  if (playersMeet) return gameLink(companions[0].id, "The return game, with seats swapped");
  const choice = (/** @type {Replay} */ other) => ({
    text: nameOf(other.seats[0].player),
    changes: { beside: other.id },
    chosen: other === beside,
  });
  const nobody = { text: "nobody", changes: { beside: "none" }, chosen: !beside };
  return menu("Beside", [nobody, ...companions.map(choice)]);
}

/** @type {(route: URLSearchParams, companions: Replay[]) => Replay | undefined} */
function besideIn(route, companions) {
  if (playersMeet || route.get("beside") === "none") return undefined;
  return companions.find(({ id }) => id === numberIn(route, "beside")) ?? companions.at(0);
}

/**
 * A button that copies the address of the frame on show, and the place where it says so.
 * @type {(frame: () => number) => { element: HTMLElement, status: HTMLElement }}
 */
function linkCopier(frame) {
  const status = html("small", { role: "status" });
  const copy = async () => {
    const changes = { move: frame() };
    amendAddress(changes);
    try {
      await navigator.clipboard.writeText(new URL(addressWith(changes), location.href).href);
      status.textContent = "Copied.";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      status.textContent = "Copy it from the address bar.";
    }
  };
  return { element: html("span", { class: "menu copier" }, status, button("Link to this move", copy)), status };
}

/** @type {(route: URLSearchParams, signal: AbortSignal) => HTMLElement[]} */
export function replayView(route, signal) {
  const game = replays.get(numberIn(route, "game") ?? -1);
  if (!game)
    return [
      card("That game is not in this page", selectionNote(), html("a", { href: "#games" }, "See the games that are")),
    ];
  const companions = companionsOf(game);
  const beside = besideIn(route, companions);
  const boards = (beside ? [game, beside] : [game]).map((shown) => new Board(shown));
  const last = Math.max(...boards.map((board) => board.lastFrame));
  const first = numberIn(route, "move") ?? (game.fault ? boards[0].lastFrame : last);
  const marks = boards.flatMap((board) => board.marks);

  const reviews = boards.map((board) => reviewPanel(board.game, last));
  const output = outputPanel(boards);
  let shown = first;
  const copier = linkCopier(() => shown);
  /** @type {(frame: number, playing: boolean) => void} */
  const show = (frame, playing) => {
    for (const board of boards) {
      board.note.ariaLive = playing ? "off" : "polite";
      board.show(frame);
      board.follow();
    }
    for (const panel of [...reviews, output]) panel.show(frame);
    shown = frame;
    copier.status.replaceChildren();
  };
  const keys = html(
    "span",
    { class: "wide" },
    " Keys: ← and → step, ten at a time with Shift; Home and End jump; Space plays.",
    ` T, C and B go to the next turn, ${playersMeet ? "capture" : "hit"} and blunder, and with Shift to the one before.`,
  );
  const panels = html(
    "div",
    { class: "stages" },
    ...boards.map((board, index) => boardPanel(board, reviews[index].element, signal)),
  );
  const [controls, leaps] = replayControls({ first, last, marks, leaps: boards[0].leaps, show }, signal);
  const choices = [leaps, companionChoice(companions, beside), enlarger(panels, route.has("enlarge")), copier.element];
  const viewer = card(
    `Game ${game.id}`,
    whereDealt(game) + (isVoid(game) ? " It counts in nobody’s points, because of a disqualification." : ""),
    ...boards.map(forfeit),
    panels,
    controls,
    output.element,
    html("div", { class: "choices" }, ...choices),
    html("p", { class: "note" }, boards[0].key, keys),
  );
  viewer.classList.add("viewer");
  return [viewer];
}

/** A game between the first two in rank, on the size that is nearest to filling a card. */
function gameOfTopTwo() {
  const sizeGap = (/** @type {Replay} */ { size }) => Math.abs(parseInt(size) - FEATURED_ROWS);
  const games = report.replays.filter(({ seats, fault }) => !fault && seats.every(({ player }) => player < 2));
  return games.sort((a, b) => sizeGap(a) - sizeGap(b)).at(0);
}

/** The end of one game, as a way into the viewer. */
export function featuredGame() {
  const meeting = playersMeet ? gameOfTopTwo() : undefined;
  const game = meeting ?? replays.get(report.players[0].picks.best[0]);
  if (!game) return null;
  const board = new Board(game);
  board.show(board.lastFrame);
  const picture = html("a", { href: address.game(game.id), "aria-label": `Replay game ${game.id}` }, board.picture);
  const explanation = html("span", {}, `${whereDealt(game)} `, gameLink(game.id, "Replay it"));
  const title = meeting ? "The top two meet" : `The leader’s best ${isLadder ? "practice " : ""}game`;
  return card(title, explanation, html("div", { class: "stage featured" }, board.scoreboard, picture));
}
