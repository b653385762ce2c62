// Results by board size.

import { card, html, rankedLink } from "./dom.js";
import { ranked, report } from "./report.js";
import { qualified, table } from "./table.js";
import { figure, margin, shortfall } from "./words.js";

/** @type {(wanted: number[]) => HTMLElement | null} */
export function bySize(wanted) {
  const { sizes, bySize: results } = report;
  const players = wanted.filter((player) => player in results);
  if (sizes.total < 2 || players.length === 0) return null;
  const columns = sizes.items.map((label, size) => {
    const best = Math.min(...ranked.map((player) => results[player]?.[size].value ?? Infinity));
    const cell = (/** @type {number} */ player) => {
      const points = results[player][size];
      const star = points.value === best && html("span", { class: "star", role: "img", "aria-label": "best" }, "★ ");
      return html("span", {}, star, qualified(figure(points.value, 2), margin(points, 2)));
    };
    return { title: label.replace("x", "×"), cell, key: (/** @type {number} */ player) => results[player][size].value };
  });
  const cuts = shortfall(players.length, wanted.length, "player") + shortfall(sizes.items.length, sizes.total, "size");
  const grid = table("By board size", [{ title: "Player", style: "text", cell: rankedLink }, ...columns], players);
  return card("By board size", `Points per game. A star marks the best on each size.${cuts}`, grid);
}
