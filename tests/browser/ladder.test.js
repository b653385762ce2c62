// A ladder's page, from a real server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { test } from "node:test";

import { browser, DESKTOP, PHONE } from "./pages.js";
import { eventually, Reader } from "./reader.js";

const RINGSIDE = resolve(process.env.RINGSIDE ?? "target/debug/ringside");
const HUNTER = resolve("tests/fixtures/climber.c");
const CONFIG = `game = 'battleship'
  submissions = ['handins']
  battleship.boards = 30
  player = [{ name = 'density' }, { name = 'hunt-target' }, { name = 'random' }]`;

class Ladder {
  folder = mkdtempSync(resolve(tmpdir(), "ringside-ladder-"));
  options = { cwd: this.folder, env: { ...process.env, XDG_CACHE_HOME: this.folder }, stdio: "pipe" };
  url = "http://127.0.0.1:0/";

  constructor() {
    mkdirSync(this.path("handins"));
    writeFileSync(this.path("ladder.toml"), CONFIG);
  }

  path(name) {
    return resolve(this.folder, name);
  }

  /** After a kill, it starts at the same address. */
  async start() {
    const listen = new URL(this.url).host;
    this.server = spawn(RINGSIDE, ["serve", "ladder.toml", "--state", "state", "--listen", listen], this.options);
    this.url = String(await once(this.server.stdout, "data")).trim();
  }

  async kill() {
    if (this.server.kill("SIGKILL")) await once(this.server, "exit");
  }

  invite(name) {
    return String(execFileSync(RINGSIDE, ["invite", "state", name], this.options)).trim();
  }

  async ask(route, token) {
    return (await fetch(`${this.url}api/${route}`, { headers: { Authorization: `Bearer ${token}` } })).json();
  }
}

class LiveReader extends Reader {
  /** The page may be drawn again between finding an element and clicking it. */
  click(selector, text) {
    const tryAgain = (error) => (/detached/.test(error.message) ? this.click(selector, text) : Promise.reject(error));
    return super.click(selector, text).catch(tryAgain);
  }
}

/** Gives `use` a ladder that has played its games, and a reader of its page, which must throw nothing. */
async function withLadder(use) {
  const ladder = new Ladder();
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  try {
    await ladder.start();
    await page.setViewport(DESKTOP);
    await page.goto(ladder.url);
    const reader = new LiveReader(page);
    await eventually(() => reader.text(".activity"), "Every game is played.");
    await eventually(() => names(reader), ["density", "hunt-target", "random"]);
    await use(reader, ladder);
    assert.deepEqual(errors, []);
  } finally {
    await page.close();
    await ladder.kill();
    rmSync(ladder.folder, { recursive: true });
  }
}

const names = (reader) => reader.texts("[aria-label='Standings'] tbody .name");
const has = async (reader, selector, text) => (await reader.texts(selector)).some((found) => found.includes(text));

async function upload(reader, file) {
  await (await reader.page.$("input[type=file]")).uploadFile(file);
  await reader.click("form button", "Upload");
}

test("a ladder's standings change under a reader, who keeps the sort, the focus and the place, even through a kill", () =>
  withLadder(async (reader, ladder) => {
    await reader.click("th button", "Points");
    if ((await names(reader))[0] !== "random") await reader.click("th button", "Points");
    await reader.page.evaluate(() => scrollTo(0, 700));
    const place = () =>
      reader.page.evaluate(() => {
        const card = [...document.querySelectorAll("main .card")].find((one) => one.getBoundingClientRect().bottom > 0);
        return { title: card.querySelector("h2").textContent, top: card.getBoundingClientRect().top };
      });
    const before = await place();
    copyFileSync(HUNTER, ladder.path("handins/<b>ada.c"));
    await eventually(async () => (await names(reader)).includes("<b>ada"), true);
    assert.equal((await names(reader)).at(-1), "density");
    const after = await place();
    // A browser scrolls by whole pixels.
    assert.ok(after.title === before.title && Math.abs(after.top - before.top) < 3, JSON.stringify([before, after]));
    assert.match(await reader.text(":focus"), /^Points/);

    await ladder.kill();
    await eventually(() => has(reader, ".activity", "cannot be reached"), true);
    copyFileSync(HUNTER, ladder.path("handins/zed.c"));
    await ladder.start();
    await eventually(async () => (await names(reader)).includes("zed"), true);

    await reader.page.setViewport(PHONE);
    for (const view of ["standings", "player=1", "games", "faults", "activity", "submit"]) {
      await reader.go(view);
      const overflow = () => document.documentElement.scrollWidth - document.documentElement.clientWidth;
      assert.equal(await reader.page.evaluate(overflow), 0, view);
    }
  }));

test("an entrant uploads from a ladder's page, and reads its log, its output and its rank over time", () =>
  withLadder(async (reader, ladder) => {
    await reader.click("nav a", "Submit");
    for (const token of ["wrong", ladder.invite("ada")]) {
      await reader.page.type("input[type=password]", token);
      await reader.click("form button", "Sign in");
      await eventually(() => has(reader, "main", token === "wrong" ? "does not know" : "Upload as ada"), true);
    }
    await upload(reader, HUNTER);
    await eventually(() => reader.texts(".entry .tag"), ["playing"]);
    writeFileSync(ladder.path("broken.c"), `${readFileSync(HUNTER)}\n#error <i>mistake</i>`);
    await upload(reader, ladder.path("broken.c"));
    await eventually(() => reader.texts(".entry .tag"), ["rejected", "playing"]);
    assert.ok(await has(reader, ".entry pre", "<i>mistake</i>"));

    await eventually(() => has(reader, "main a", "game "), true);
    await reader.click("main a", "game ");
    await reader.press("Home");
    await eventually(() => has(reader, ".output pre", "whisper"), true);
    await reader.click("nav a", "Standings");
    await reader.click("tbody .name", "ada");
    await eventually(() => reader.count(".history circle.new"), 1);
  }));

test("a page of another origin can neither read a ladder nor submit to it, even with a token", () =>
  withLadder(async (reader, ladder) => {
    const token = ladder.invite("ada");
    const other = createServer((_, answer) => answer.setHeader("Content-Type", "text/html").end("<p>Other"));
    await once(other.listen(0, "127.0.0.1"), "listening");
    try {
      // Firefox reports each refused request as an error of the page.
      reader.page.removeAllListeners("pageerror");
      await reader.page.goto(`http://127.0.0.1:${other.address().port}/`);
      const attempt = (url, token) => {
        const headers = { Authorization: `Bearer ${token}` };
        const requests = [
          fetch(`${url}api/standings`),
          fetch(`${url}api/me`, { headers }),
          fetch(`${url}api/submit?file=bot.c`, { method: "POST", headers, body: "int x;" }),
        ];
        return Promise.allSettled(requests).then((outcomes) => outcomes.map(({ status }) => status));
      };
      assert.deepEqual(await reader.page.evaluate(attempt, ladder.url, token), Array(3).fill("rejected"));
      assert.deepEqual((await ladder.ask("me", token)).versions, []);
    } finally {
      other.close().closeAllConnections();
    }
  }));
