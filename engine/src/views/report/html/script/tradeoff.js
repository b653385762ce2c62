// Points against thinking time.

import { caption, chart, rule, scale, ticks } from "./chart.js";
import { card, svg } from "./dom.js";
import { address, nameOf, ranked, rankOf, report } from "./report.js";
import { duration, figure, margin, shortened } from "./words.js";

/** @typedef {{ left: number, right: number, y: number }} Room A line of text, or a marker. */
/** @typedef {{ player: number, x: number, y: number }} Spot Where a player is drawn. */

const HEIGHT = 360;
const TOP = 26;
const BOTTOM = 318;
const LEFT = 48;
const RIGHT = 22;
const RADIUS = 10;
/** Players further down are plain dots, so that a large field stays legible. */
const NUMBERED = 20;
const LONGEST_LABEL = 18;
const LETTER_WIDTH = 8.2;

/** @type {(player: number) => number} */
const logTime = (player) => Math.log10(Math.max(report.players[player].time ?? 1, 1));

/**
 * Writes a name beside its marker, on a side that is free, if there is one.
 * @type {(player: number, x: number, y: number, taken: Room[], width: number) => SVGElement[]}
 */
function nameLabel(player, x, y, taken, width) {
  const text = shortened(nameOf(player), LONGEST_LABEL);
  const length = text.length * LETTER_WIDTH;
  const corners = [
    [x + 14, y],
    [x - 14 - length, y],
    [x - length / 2, y - 20],
    [x - length / 2, y + 20],
  ];
  const isFree = (/** @type {Room} */ room) =>
    room.left > LEFT &&
    room.right < width &&
    room.y < BOTTOM &&
    taken.every((other) => other.right < room.left || other.left > room.right || Math.abs(other.y - room.y) > 16);
  const room = corners.map(([left, y]) => ({ left, right: left + length, y })).find(isFree);
  if (!room) return [];
  taken.push(room);
  if (room.y !== y) return [caption(x, room.y, text, "middle", "label")];
  return [room.left > x ? caption(room.left, y, text, "start", "label") : caption(room.right, y, text, "end", "label")];
}

/** @type {(player: number, x: number, y: (points: number) => number, numbered: boolean) => SVGElement} */
function marker(player, x, y, numbered) {
  const { points, base, time } = report.players[player];
  const mean = points.value ?? 0;
  const title = `${nameOf(player)}: ${figure(mean, 3)} ${margin(points, 3)} points, ${duration(time)}`;
  const unpenalised = y(base ?? mean);
  const stem = numbered && unpenalised - y(mean) > RADIUS + 4;
  return svg(
    "a",
    { href: address.player(player), class: player === 0 ? "marker first" : "marker", tabindex: numbered ? 0 : -1 },
    svg("title", {}, title),
    numbered && rule(x, y(Math.max(mean - (points.error ?? 0), 0)), x, y(mean + (points.error ?? 0)), "whisker"),
    stem && rule(x, y(mean), x, unpenalised, "stem"),
    stem && svg("circle", { cx: x, cy: unpenalised, r: 4, class: "ring" }),
    svg("circle", { cx: x, cy: y(mean), r: numbered ? RADIUS : 3 }),
    numbered && caption(x, y(mean), rankOf(player), "middle"),
  );
}

/**
 * The spots that have room for a number, which the better ranked gets first.
 * @type {(spots: Spot[]) => Spot[]}
 */
function uncrowded(spots) {
  /** @type {Spot[]} */
  const kept = [];
  for (const spot of spots) {
    if (kept.every(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) >= 1.6 * RADIUS)) kept.push(spot);
  }
  return kept;
}

/** @type {(width: number) => SVGElement[]} */
function draw(width) {
  const pointsOf = (/** @type {number} */ player) => report.players[player].points.value ?? 0;
  const values = ranked.flatMap((player) => {
    const { points, base } = report.players[player];
    const error = player < NUMBERED ? (points.error ?? 0) : 0;
    return [pointsOf(player) - error, pointsOf(player) + error, base ?? 0];
  });
  const least = Math.min(...values);
  const most = Math.max(...values);
  const slack = (most - least) * 0.06 || 1;
  const levels = ticks(Math.max(least - slack, 0), most + slack, 6);
  const y = scale(levels[0], levels[levels.length - 1], BOTTOM, TOP);

  const times = ranked.map(logTime);
  const first = Math.floor(Math.min(...times) - 0.05);
  const last = Math.ceil(Math.max(...times) + 0.05);
  const x = scale(first, last, LEFT, width - RIGHT);
  const stride = Math.ceil(52 / (x(1) - x(0)));
  const decades = Array.from({ length: last - first + 1 }, (_, index) => first + index).filter(
    (_, index) => index % stride === 0,
  );

  const spots = ranked.map((player) => ({ player, x: x(logTime(player)), y: y(pointsOf(player)) }));
  const named = uncrowded(spots.slice(0, NUMBERED));
  const taken = named.map(({ x, y }) => ({ left: x - RADIUS, right: x + RADIUS, y }));
  return [
    ...levels.flatMap((level) => [
      rule(LEFT, y(level), width - RIGHT, y(level), "grid"),
      caption(LEFT - 8, y(level), level.toLocaleString("en"), "end"),
    ]),
    ...decades.flatMap((power) => [
      rule(x(power), TOP, x(power), BOTTOM, "grid"),
      caption(x(power), BOTTOM + 16, duration(10 ** power).replace(/\.0+/, ""), "middle"),
    ]),
    caption(0, 7, "Points per game", "start"),
    caption(width - RIGHT, HEIGHT - 7, "Time per game, on a log scale", "end"),
    ...spots.filter((spot) => !named.includes(spot)).map((spot) => marker(spot.player, spot.x, y, false)),
    ...named.toReversed().map((spot) => marker(spot.player, spot.x, y, true)),
    ...named.flatMap(({ player, x, y }) => nameLabel(player, x, y, taken, width)),
  ];
}

export function tradeoff() {
  const title = "Points against thinking time";
  const rings = report.penalises ? " Where the penalty is large, a ring shows the points without it." : "";
  return card(
    title,
    `Lower is better, and further left is faster. Numbers are ranks, where there is room.${rings}`,
    chart(title, HEIGHT, draw),
  );
}
