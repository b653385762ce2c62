// The embedded report, and the addresses of its views.

/** @import { Replay, Report } from "./data.d.ts" */

/** @type {Report} */
export const report = JSON.parse(document.getElementById("report")?.textContent ?? "");

/** Whether this is one entrant's page, which has no view of any other player. */
export const isFeedback = "sections" in report;

/** Whether players meet, rather than each facing the same deals alone. */
export const playersMeet = report.game.seats > 1;

/** @type {Map<number, Replay>} */
export const replays = new Map(report.replays.map((game) => [game.id, game]));

/** Every player with a game that counts, in order of rank. */
export const ranked = [...report.players.keys()].filter((player) => report.players[player].games > 0);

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

/** Addresses name a player by its place in the standings, from 1. */
export const address = {
  player: (/** @type {number} */ player) => `#player=${player + 1}`,
  game: (/** @type {number} */ id) => `#game=${id}`,
  games: (/** @type {number} */ player, /** @type {number} */ against = -1) =>
    `#games&of=${player + 1}${against < 0 ? "" : `&against=${against + 1}`}`,
};

/** @type {(route: URLSearchParams, key: string) => number | undefined} */
export function numberIn(route, key) {
  const text = route.get(key) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}

/** @type {(route: URLSearchParams, key: string) => number | undefined} */
export function playerIn(route, key) {
  const player = (numberIn(route, key) ?? 0) - 1;
  return player in report.players ? player : undefined;
}
