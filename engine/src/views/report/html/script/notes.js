// Where the engine's sentences stand. They are those of the text report.

import { fact, html, playerLink } from "./dom.js";
import { report } from "./report.js";
import { shortfall } from "./words.js";

/** @type {(label: string, texts: string[]) => HTMLElement | null} */
function notice(label, texts) {
  if (texts.length === 0) return null;
  return html("ul", { class: "notice", "aria-label": label }, ...texts.map((text) => html("li", {}, text)));
}

export const runCaveats = () => notice("Caveats about the run", report.notes.ofRun);

export const playerCaveats = () => notice("Caveats about players", report.notes.ofPlayers);

/** @type {(player: number) => HTMLElement | null} */
export function caveatsAbout(player) {
  const { items, total } = report.notes.byPlayer;
  const texts = items.filter(({ players }) => players.includes(player)).map(({ text }) => text);
  const cut = shortfall(items.length, total, "note").trim();
  return notice("Caveats about this player", cut ? [...texts, cut] : texts);
}

export const sequentialTest = () => report.notes.sprt && html("p", { class: "notice" }, report.notes.sprt);

export function prizes() {
  const winners = report.notes.prizes.map(({ title, winner, remark }) =>
    fact(title, winner === null ? "None" : playerLink(winner), remark),
  );
  return winners.length > 0 && html("dl", { class: "prizes" }, ...winners);
}
