// For scripts/picture-ladder: serves the ladder in the named folder, and photographs its page at rest as ladder.png.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";

import { launch } from "../tests/browser/launch.js";
import { Reader } from "../tests/browser/reader.js";

const [ringside, folder] = process.argv.slice(2);
const entrants = readdirSync(join(folder, "handins")).length;
const serve = ["serve", "ladder.toml", "--state", "state", "--listen", "127.0.0.1:0"];

/** Whether the page ranks every entrant and the one listed player, with no game left to play. */
function isAtRest(entrants) {
  const ranked = document.querySelectorAll("[aria-label='Standings'] tbody .name").length;
  return ranked === entrants + 1 && document.querySelector(".activity").textContent === "Every game is played.";
}

const browser = await launch("chromium", folder);
const server = spawn(resolve(ringside), serve, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
try {
  const address = String(await once(server.stdout, "data")).trim();
  const page = await browser.newPage();
  await page.setViewport({ width: 1080, height: 668 });
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "light" }]);
  await page.goto(address);
  await page.waitForFunction(isAtRest, { timeout: 120_000 }, entrants);
  await new Reader(page).settle();
  await page.screenshot({ path: join(folder, "ladder.png") });
} finally {
  if (server.kill()) await once(server, "exit");
  await browser.close();
}
