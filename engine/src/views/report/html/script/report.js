// The embedded report, and the addresses of its views.

/** @import { Replay, Report } from "./data.d.ts" */

/** @type {Report} */
export const report = JSON.parse(document.getElementById("report")?.textContent ?? "");

/** Whether this is one entrant's page, which has no view of any other player. */
export const isFeedback = "sections" in report;

/** Whether players meet, rather than each facing the same deals alone. */
export const playersMeet = report.game.seats > 1;

/** Whether this is a ladder's page, whose figures change, and whose replays are of practice games. */
export const isLadder = "ladder" in report;

/** @type {Map<number, Replay>} */
export const replays = new Map();

/**
 * Every player with a game that counts, in order of rank.
 * @type {number[]}
 */
export const ranked = [];

/**
 * Makes these the report's figures. Every view that is drawn from now on shows them.
 * @type {(figures: Report) => void}
 */
export function setReport(figures) {
  Object.assign(report, figures);
  replays.clear();
  for (const game of report.replays) replays.set(game.id, game);
  const withGames = [...report.players.keys()].filter((player) => report.players[player].games > 0);
  ranked.splice(0, ranked.length, ...withGames);
}
setReport(report);

/** @type {(player: number) => string} */
export const nameOf = (player) => report.players[player].name;

/** @type {(player: number) => string} */
export function rankOf(player) {
  const { disqualified, unranked } = report.players[player];
  if (disqualified) return "DQ";
  return unranked ? "–" : `${player + 1}`;
}

/**
 * Whether a game counts in nobody's points, because one of its players is disqualified.
 * @type {(game: Replay) => boolean}
 */
export const isVoid = ({ seats }) => seats.some(({ player }) => report.players[player].disqualified);

/**
 * Addresses name a player by its place in the standings, from 1. In a ladder that changes, so there it is its name.
 * @type {(player: number) => string}
 */
export const keyOf = (player) => report.ladder?.players[player].name ?? `${player + 1}`;

const inAddress = (/** @type {number} */ player) => encodeURIComponent(keyOf(player));

export const address = {
  player: (/** @type {number} */ player) => `#player=${inAddress(player)}`,
  game: (/** @type {number} */ id) => `#game=${id}`,
  games: (/** @type {number} */ player, /** @type {number} */ against = -1) =>
    `#games&of=${inAddress(player)}${against < 0 ? "" : `&against=${inAddress(against)}`}`,
};

/** @type {(route: URLSearchParams, key: string) => number | undefined} */
export function numberIn(route, key) {
  const text = route.get(key) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

/** @type {(route: URLSearchParams, key: string) => number | undefined} */
export function playerIn(route, key) {
  return [...report.players.keys()].find((player) => keyOf(player) === route.get(key));
}
