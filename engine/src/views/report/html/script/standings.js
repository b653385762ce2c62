// The standings.

import { card, gameLink, html, rankedLink } from "./dom.js";
import { address, nameOf, playersMeet, ranked, replays, report } from "./report.js";
import { meritColumns } from "./stages.js";
import { qualified, rankingFigure, table } from "./table.js";
import { duration, figure, margin, signed } from "./words.js";

/** @import { Pick, Player } from "./data.d.ts" */
/** @import { Column } from "./table.js" */

/** @type {(player: Player) => HTMLElement} */
const pointsCell = ({ points, close }) => rankingFigure(points, close);

/** @type {(player: Player, longest: number) => HTMLElement | null} */
function bar({ points: { value: mean, error }, base }, longest) {
  if (mean === null) return null;
  /** @type {(style: string, from: number, to: number) => HTMLElement} */
  const span = (style, from, to) =>
    html("i", { class: style, "--from": Math.max(from, 0) / longest, "--to": Math.min(to / longest, 1) });
  const whisker = error !== null && span("whisker", mean - error, mean + error);
  return html(
    "div",
    { class: "bar", "aria-hidden": "true" },
    span("base", 0, base ?? 0),
    span("penalty", base ?? 0, mean),
    whisker,
  );
}

/** @type {(player: Player) => HTMLElement} */
function watchLinks({ picks }) {
  /** @type {Pick[]} */
  const kinds = ["best", "worst"];
  const links = kinds.filter((kind) => replays.has(picks[kind][0])).map((kind) => gameLink(picks[kind][0], kind));
  return html("span", { class: "links" }, ...links);
}

/** @type {(player: Player) => import("./dom.js").Child} */
function faultCount({ faults, picks }) {
  if (faults === 0) return "0";
  return html(
    "a",
    { class: "bad", href: replays.has(picks.forfeited[0]) ? address.game(picks.forfeited[0]) : "#faults" },
    figure(faults),
  );
}

/** @type {(player: Player) => HTMLElement} */
function adjustedPoints({ adjusted, tooLucky }) {
  if (tooLucky) return html("span", { class: "bad" }, "too lucky");
  return qualified(figure(adjusted.value, 3), margin(adjusted, 3));
}

/**
 * In a ladder, which version plays, and whether it still has games to play.
 * @type {() => Column<number>[]}
 */
function versionColumns() {
  const { ladder } = report;
  if (!ladder) return [];
  const cell = (/** @type {number} */ player) => {
    const { version, played } = ladder.players[player];
    const share = `${figure(Math.min(Math.ceil(100 * played), 99))}% played`;
    const progress = played < 1 && html("span", { class: "tag plain" }, share);
    return html("span", {}, progress, version !== null && figure(version));
  };
  return [{ title: "Version", style: "wide", cell }];
}

export function standings() {
  const { players, notes } = report;
  const reach = ranked.map((player) => (players[player].points.value ?? 0) + (players[player].points.error ?? 0));
  const longest = Math.max(...reach, 0) || 1;
  /** @type {(title: string, key: (player: Player) => number | null, cell: (player: Player) => import("./dom.js").Child, style?: string) => Column<number>} */
  const column = (title, key, cell, style = "wide") => ({
    title,
    style,
    key: (row) => key(players[row]),
    cell: (row) => cell(players[row]),
  });
  const rated = players.some(({ rating }) => rating.value !== null);
  const isAdjusted = players.some(({ adjusted, tooLucky }) => adjusted.value !== null || tooLucky);
  const columns = [
    { title: "Player", style: "text", key: (/** @type {number} */ player) => player, cell: rankedLink },
    ...versionColumns(),
    ...meritColumns(),
    column("Points", ({ points }) => points.value, pointsCell, ""),
    isAdjusted && column("Adjusted", ({ adjusted }) => adjusted.value, adjustedPoints),
    {
      title: html("span", { class: "unseen" }, "Points as a bar"),
      style: "stretch wide",
      cell: (/** @type {number} */ player) => bar(players[player], longest),
    },
    column(
      "Time",
      ({ time }) => time,
      ({ time }) => duration(time),
      report.stages ? "wide" : "",
    ),
    column(
      "Games",
      ({ games }) => games,
      ({ games }) => figure(games),
    ),
    playersMeet &&
      column(
        "Won–drawn–lost",
        ({ record }) => record[0],
        ({ record }) => record.map((games) => figure(games)).join("–"),
      ),
    rated &&
      column(
        "Elo",
        ({ rating }) => rating.value,
        ({ rating }) => qualified(signed(rating.value, 0), margin(rating, 0)),
      ),
    column("Faults", ({ faults }) => faults, faultCount),
    { title: "Replay", style: "wide", cell: (/** @type {number} */ player) => watchLinks(players[player]) },
  ];
  const none = ranked.length === 0 ? "No game counts yet. " : "";
  const hatching = report.penalises ? ", and its hatched part is the time penalty" : "";
  const bars = html("span", { class: "wide" }, ` A bar’s whiskers are its error${hatching}.`);
  const close = players.some(({ close }) => close) && " ≈ marks a player that cannot be told apart from the next.";
  const explanation = html("span", {}, none, html("span", { class: "scoring" }, notes.scoring), bars, close);
  const anchor = report.anchor === null ? null : `Elo is above that of ${nameOf(report.anchor)}.`;
  const which = report.ladder
    ? "Entrants whose latest version is rejected"
    : "Rejected entries, which have no row here";
  const rejected = report.rejected.total > 0 && html("a", { href: "#faults" }, `${which}: ${report.rejected.total}.`);
  const footnotes = [notes.luck, anchor, rejected].map((text) => text && html("p", { class: "note footnote" }, text));
  return card("Standings", explanation, table("Standings", columns, [...players.keys()], nameOf), ...footnotes);
}
