// The pages under test, in the browser that TEST_BROWSER names.
//
// tests/browser.rs plays the runs. It leaves in the folder PAGES each one's page, and what `report --format json` and
// `games` print for it.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./launch.js";
import { Reader } from "./reader.js";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 680 };

const folder = process.env.PAGES ?? "target/tmp/pages";

export const downloads = mkdtempSync(resolve(tmpdir(), "ringside-downloads-"));
export const browser = await launch(process.env.TEST_BROWSER ?? "chromium", downloads);
after(async () => {
  await browser.close();
  rmSync(downloads, { recursive: true });
});

export const stored = (name) => JSON.parse(readFileSync(resolve(folder, `${name}.json`), "utf8"));
export const urlOf = (name) => pathToFileURL(resolve(folder, `${name}.html`)).href;
export const scoresOf = (game) => game.seats.map((seat) => seat.squares ?? seat.shots);
export const faultOf = (game) => game.seats.find((seat) => seat.fault)?.fault;

// Opening a tab takes longer than most tests, so they take turns in one.
const page = await browser.newPage();
let noise = [];
let requests = [];
page.on("console", (message) => noise.push(message.text()));
page.on("pageerror", (error) => noise.push(error.stack));
page.on("request", (request) => requests.push(request.url()));

/** Gives `use` a reader of a page, which must log nothing, throw nothing and ask for nothing but itself. */
export async function withPage(name, hash, use, viewport = DESKTOP) {
  await page.goto("about:blank");
  await page.bringToFront();
  await page.setViewport(viewport);
  noise = [];
  requests = [];
  try {
    await page.goto(urlOf(name) + hash);
    const reader = new Reader(page);
    await reader.settle();
    await use(reader);
  } finally {
    await page.evaluate(() => localStorage.clear());
    const foreign = requests.filter((url) => !url.startsWith(urlOf(name)) && !url.startsWith("data:"));
    assert.deepEqual([...noise, ...foreign], []);
  }
}
