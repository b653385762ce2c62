// What it takes to run the tournament again.

import { button, card, fact, html, playerLink } from "./dom.js";
import { report } from "./report.js";
import { figure, shortfall } from "./words.js";

const NAMED_USERS = 12;

/** @type {(text: string) => void} */
function saveConfig(text) {
  html("a", {
    href: `data:application/toml;charset=utf-8,${encodeURIComponent(text)}`,
    download: "tournament.toml",
  }).click();
}

/** @type {(input: { file: string, sha256: string, players: number[] }) => HTMLElement} */
function fileEntry({ file, sha256, players }) {
  const rest = players.length - NAMED_USERS;
  const users = html(
    "span",
    { class: "links" },
    ...players.slice(0, NAMED_USERS).map(playerLink),
    rest > 0 && `and ${figure(rest)} more`,
  );
  return html("div", { class: "entry" }, html("div", {}, html("code", {}, file), users), html("pre", {}, sha256));
}

export function setupView() {
  const { seed, engine, started, processors, missingProtections, config, files } = report.setup;
  const facts = html(
    "dl",
    { class: "facts plain" },
    fact("Seed", seed),
    fact("Started", started.replace("T", " ").replace("Z", " UTC")),
    fact("Ringside", engine),
    fact("Processor", processors.join("; ")),
    missingProtections.length > 0 && fact("The sandbox lacked", missingProtections.join("; ")),
  );
  const text = config.items.map((line) => `${line}\n`).join("");
  const whole = config.items.length === config.total;
  const advice = whole
    ? "This is the config that was played, with every default filled in. Save it, point its paths at your copies of the files, and give it to “ringside run”."
    : `${shortfall(config.items.length, config.total, "line")} “ringside report --format config” prints it all.`;
  const hashes = `The SHA-256 of each file that the run used. Built-in strategies go by that of the engine.${shortfall(files.items.length, files.total, "file")}`;
  return [
    card(
      "Run it again",
      "The same config and files give the same deals, and the same moves unless a player heeds the clock. Times vary.",
      facts,
    ),
    card("Plugins and inputs", hashes, ...files.items.map(fileEntry)),
    card(
      "Config",
      advice,
      html("pre", { class: "config", tabindex: 0 }, text),
      whole && button("Save the config", () => saveConfig(text)),
    ),
  ];
}
