// What the ladder is doing: a line above every view, and a view of its own.

import { card, html } from "../dom.js";
import { report } from "../report.js";
import { capitalised, counted, figure } from "../words.js";

/** @import { Status } from "./data.d.ts" */

/** These are changed in place, every second. */
const line = html("a", { class: "activity", href: "#activity" }, html("span", {}, "Asking the ladder…"));
const playing = html("div");
const queue = html("div");

export const activityLine = () => line;

/** @type {(playing: NonNullable<Status["playing"]>) => string} */
const inPlay = ({ practice, players }) => `${practice ? "Practice" : "Playing"}: ${players.join(" against ")}`;

/** @type {(status: Status | null) => string} */
function summary(status) {
  if (!status) return "The ladder cannot be reached. These are its last figures.";
  if (status.state === "delayed") return "The ladder has a problem, and has told its organiser.";
  if (status.state === "resting") return "Every game is played.";
  const [first] = status.queue;
  const others = status.queued > 1 ? `, and ${figure(status.queued - 1)} more` : "";
  const parts = [
    first && `${capitalised(first.phase)}: ${first.entrant}${others}`,
    status.playing && inPlay(status.playing),
  ];
  return parts.filter(Boolean).join(" · ") || "Working out the standings…";
}

/** @type {(label: string, done: number, total: number) => HTMLElement} */
function progress(label, done, total) {
  const text = html(
    "span",
    {},
    html("bdi", {}, label),
    html("small", {}, ` ${figure(done)} of ${counted(total, "game")}`),
  );
  return html("label", { class: "progress" }, text, html("progress", { value: done, max: total || 1 }));
}

/**
 * `status` is null if the server does not answer.
 * @type {(status: Status | null) => void}
 */
export function showActivity(status) {
  line.dataset.state = status?.state ?? "away";
  line.replaceChildren(html("span", {}, summary(status)));
  if (!status) return;
  const now = status.playing;
  playing.replaceChildren(
    progress("In the standings:", status.games, status.planned_games),
    now ? progress(`${inPlay(now)}.`, now.done, now.total) : html("p", {}, "No game is in progress."),
  );
  const entries = status.queue.map(({ entrant, version, phase }) =>
    html("li", {}, html("span", { class: "tag plain" }, phase), html("bdi", {}, entrant), `, version ${version}`),
  );
  const rest = status.queued - entries.length;
  if (rest > 0) entries.push(html("li", {}, `and ${figure(rest)} more`));
  queue.replaceChildren(entries.length > 0 ? html("ul", { class: "queue" }, ...entries) : "Nothing is waiting.");
}

export function activityView() {
  const order = "A newcomer first plays a few games. After that, whoever has had the least time plays.";
  return [
    card("Games in progress", `${order} Their boards are secret.`, playing),
    card("Building and queued", "A version plays once it has been built and has passed its check.", queue),
    card("Rules", null, html("pre", {}, report.ladder?.rules)),
  ];
}
