// The prizes and the standings.

import { card, fact, gameLink, html, playerLink, rankedLink } from "./dom.js";
import { address, nameOf, playersMeet, ranked, replays, report } from "./report.js";
import { qualified, table } from "./table.js";
import { duration, figure, margin, signed } from "./words.js";

/** @import { Pick, Player } from "./data.d.ts" */
/** @import { Column } from "./table.js" */

export function prizes() {
  if (ranked.length === 0) return null;
  const titles =
    report.games < report.planned ? ["Leader so far", "Leading newcomer"] : ["Overall prize", "Newcomer’s prize"];
  const winners = report.prizes.map(({ winner: player, withheld }, prize) => {
    if (withheld) return fact(titles[prize], "None", "The games do not put the first in rank ahead of all its rivals");
    if (player === null) return fact(titles[prize], "None", "Every ranked player is a recent winner");
    const { points, time, lead } = report.players[player];
    const warning = (lead.value ?? 0) > (lead.error ?? Infinity) ? "" : ", which could be chance";
    const showsGap = prize === 0 && report.even && lead.value !== null;
    const gap = showsGap ? `; ahead by ${figure(lead.value, 3)}\u00a0${margin(lead, 3)}${warning}` : "";
    return fact(
      titles[prize],
      playerLink(player),
      `${figure(points.value, 3)} points and ${duration(time)} a game${gap}`,
    );
  });
  return html("dl", { class: "prizes" }, ...winners);
}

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

export function standings() {
  const { players, clock } = report;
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
    column(
      "Points",
      ({ points }) => points.value,
      ({ points }) => qualified(figure(points.value, 3), margin(points, 3)),
      "",
    ),
    isAdjusted && column("Adjusted", ({ adjusted }) => adjusted.value, adjustedPoints),
    {
      title: html("span", { class: "unseen" }, "Points as a bar"),
      style: "stretch",
      cell: (/** @type {number} */ player) => bar(players[player], longest),
    },
    column(
      "Time",
      ({ time }) => time,
      ({ time }) => duration(time),
      "",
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
  const penalty =
    clock.penalty > 0
      ? `Each millisecond of ${clock.kind === "cpu" ? "CPU" : clock.kind} time adds ${clock.penalty}%, the hatched part of a bar.`
      : "Thinking time only breaks ties.";
  const none = ranked.length === 0 ? "No game counts yet. " : "";
  const explanation = `${none}Points and time are per game, and fewer points are better. ${penalty} Whiskers and ± are 95% intervals.`;
  const anchor = report.anchor === null ? null : `Elo is above that of ${nameOf(report.anchor)}.`;
  const footnotes = [report.luck, anchor].map((text) => text && html("p", { class: "note footnote" }, text));
  return card("Standings", explanation, table("Standings", columns, [...players.keys()]), ...footnotes);
}
