// The HTML report in a real browser. tests/html.rs plays the runs, and leaves in the folder PAGES each one's page
// and what `report --format json` and `games` print for it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./chromium.js";

const browser = await launch();
after(() => browser.close());

const stored = (name) => JSON.parse(readFileSync(join(process.env.PAGES, `${name}.json`), "utf8"));
const scoresOf = (game) => game.seats.map((seat) => seat.squares ?? seat.shots);
const numbers = (texts) => texts.map((text) => Number(text.replaceAll(",", "")));
const shownScores = async (page) => numbers(await page.locator(".score").allTextContents());

/** Runs `use` on a page, which must log nothing, throw nothing and ask for nothing but itself. */
async function withPage(name, hash, use, options = {}) {
  const [page, noise] = [await browser.newPage(options), []];
  const url = pathToFileURL(join(process.env.PAGES, `${name}.html`)).href;
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.stack));
  page.on("request", (request) => request.url().startsWith(url) || noise.push(request.url()));
  try {
    await page.goto(url + hash);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(noise, []);
  }
}

/** Follows an address within the page, and waits until its charts are drawn. */
function go(page, hash) {
  return page.evaluate(async (hash) => {
    const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    location.hash = hash;
    await changed;
    while (document.querySelector(".chart svg:empty")) await new Promise(requestAnimationFrame);
  }, hash);
}

const VIEWS = ["player=1", "player=4", "games", "games&of=1&against=2", "game=0", "faults", "setup", "standings"];
const WRONG_ADDRESSES = ["player=99", "game=99999", "game=x", "game=1&move=9999&beside=1", "games&of=0", "%"];

for (const name of ["dots", "battleship", "disqualified", "apart", "unplayed"]) {
  for (const [width, colorScheme] of [
    [1280, "light"],
    [340, "dark"],
  ]) {
    test(`every view of ${name} fits a ${colorScheme} window of ${width} pixels, and has no markup from a name`, () => {
      const visit = async (page) => {
        for (const view of [...VIEWS, ...WRONG_ADDRESSES]) {
          await go(page, view);
          const seen = await page.evaluate(() => ({
            spill: document.documentElement.scrollWidth - innerWidth,
            hasHeading: document.querySelector("main h2") !== null,
            images: document.images.length,
            slips: new XMLSerializer()
              .serializeToString(document.querySelector("main"))
              .match(/\b(NaN|undefined|null|Infinity)\b/g),
          }));
          assert.deepEqual(seen, { spill: 0, hasHeading: true, images: 0, slips: null }, view);
        }
      };
      return withPage(name, "", visit, { viewport: { width, height: 800 }, colorScheme });
    });
  }
}

for (const name of ["dots", "oblong", "battleship"]) {
  const { report, games } = stored(name);

  test(`the standings of ${name} are those of the JSON report`, () =>
    withPage(name, "", async (page) => {
      const table = page.getByRole("region", { name: "Standings" });
      assert.equal(await page.title(), report.name);
      assert.deepEqual(
        await table.locator(".name").allTextContents(),
        report.standings.map(({ player }) => player),
      );
      const points = numbers(await table.locator("td:nth-child(2) b").allTextContents());
      for (const [place, row] of report.standings.entries()) {
        if (row.games > 0) assert.ok(Math.abs(points[place] - row.points_per_game) < 0.00051, row.player);
      }
      assert.equal(await page.locator(".prizes .name").first().textContent(), report.prizes.overall);
    }));

  test(`the last frame of each game of ${name} has the stored score, and any fault's reason`, () =>
    withPage(name, "", async (page) => {
      assert.equal(
        games.some((game) => game.seats.some((seat) => seat.fault)),
        name !== "oblong",
      );
      for (const game of games) {
        await go(page, `game=${game.id}`);
        assert.deepEqual((await shownScores(page)).slice(0, game.seats.length), scoresOf(game), `game ${game.id}`);
        const fault = game.seats.find((seat) => seat.fault)?.fault;
        if (fault) assert.equal(await page.locator(".forfeit pre").first().textContent(), fault.detail);
      }
    }));

  test(`a click on "worst" in the standings of ${name} replays the game with the most points`, () =>
    withPage(name, "", async (page) => {
      const leader = report.standings[0].player;
      const counts = ({ player }) => !report.standings.find((row) => row.player === player).disqualified;
      const pointsIn = ({ seats }) =>
        (seats.every(counts) && seats.find(({ player }) => player === leader)?.points) || 0;
      const worst = games.reduce((most, game) => (pointsIn(game) > pointsIn(most) ? game : most));
      await page.getByRole("link", { name: "worst" }).first().click();
      await page.getByRole("heading", { name: `Game ${worst.id}`, exact: true }).waitFor();
    }));
}

test("each hunter with adjusted points has them in the standings, and as an interval in the chart", () =>
  withPage("battleship", "", async (page) => {
    await go(page, "standings");
    const rows = stored("battleship").report.standings;
    const figures = rows.map((row) => row.adjusted_points_per_game?.toFixed(3) ?? "–");
    const table = page.getByRole("region", { name: "Standings" });
    assert.deepEqual(await table.locator("td:nth-child(3) b").allTextContents(), figures);
    const titles = await page.locator(".interval.adjusted title").allTextContents();
    assert.deepEqual(
      titles.map((title) => title.split(" ")[1]),
      figures.filter((figure) => figure !== "–"),
    );
    assert.equal(titles.length, rows.length - 1);
  }));

test("the squares on a board of Dots are the stored ones, and go when the slider goes back", () =>
  withPage("dots", "#game=0", async (page) => {
    const owned = () => Promise.all([0, 1].map((seat) => page.locator(`.board .owner.seat-${seat}`).count()));
    assert.deepEqual(await owned(), scoresOf(stored("dots").games[0]));
    await page.getByRole("slider").fill("0");
    assert.deepEqual([await owned(), await page.locator(".board .line").count()], [[0, 0], 4]);
  }));

test("two hunters are shown side by side, each with the whole fleet hit", () =>
  withPage("battleship", "#game=0", async (page) => {
    await page.getByLabel("Beside").selectOption({ label: "density" });
    await page.waitForFunction(() => document.querySelectorAll(".stage .name")[1].textContent === "density");
    const [left, right] = await page.locator(".board").all();
    assert.deepEqual([await left.locator(".hit").count(), await right.locator(".hit").count()], [20, 20]);
    assert.equal((await left.boundingBox()).y, (await right.boundingBox()).y);
    const { games } = stored("battleship");
    assert.deepEqual(await shownScores(page), [games[0], games[2]].flatMap(scoresOf));
  }));

test("an enlarged board is wider than one that shares a phone's window", () => {
  const enlarge = async (page) => {
    const width = async () => (await page.locator(".board").first().boundingBox()).width;
    const before = await width();
    await page.getByLabel("Enlarge").press("Space");
    assert.ok((await width()) > 2 * before);
  };
  return withPage("battleship", "#game=0", enlarge, { viewport: { width: 360, height: 800 } });
});

test("keys step, jump and play, and a link leads back to the same move", () =>
  withPage("dots", "#game=0&move=5", async (page) => {
    const move = async () => Number(await page.getByRole("slider").inputValue());
    const last = stored("dots").games[0].moves.length - 4;
    const steps = [
      ["ArrowRight", 6],
      ["Shift+ArrowRight", 16],
      ["Home", 0],
      ["End", last],
      ["ArrowLeft", last - 1],
    ];
    for (const [key, expected] of steps) {
      await page.keyboard.press(key);
      assert.equal(await move(), expected, key);
    }
    await page.getByRole("link", { name: "Link to this move" }).click();
    await page.reload();
    assert.equal(await move(), last - 1);
    await page.keyboard.press("Space");
    await page.getByText(`${last} / ${last}`).waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
  }));

test("a column sorts the table both ways", () =>
  withPage("dots", "#games&of=2", async (page) => {
    const firstId = async () => Number((await page.locator("tbody a").first().textContent()).match(/\d+/)[0]);
    const { report, games } = stored("dots");
    const own = games.filter(({ seats }) => seats.some(({ player }) => player === report.standings[1].player));
    for (const game of [own[0], own.at(-1)]) {
      await page.getByRole("button", { name: /^Game/ }).click();
      assert.equal(await firstId(), game.id);
    }
  }));

test("the setup names the seed and every plugin's hash, and saves the config that it shows", () =>
  withPage("dots", "#setup", async (page) => {
    const [{ report }, text] = [stored("dots"), await page.locator("main").textContent()];
    for (const { plugin } of report.players) assert.ok(text.includes(plugin.sha256));
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the config").click()]);
    const saved = readFileSync(await download.path(), "utf8");
    assert.equal(saved, await page.locator(".config").textContent());
    assert.ok(saved.includes(`\nseed = ${report.seed}\n`));
  }));

test("an unfinished run says so", () =>
  withPage("unplayed", "", async (page) => {
    assert.match(await page.locator(".notice").textContent(), /unfinished: it has 0 of 300 games/);
  }));

test("players that never met get the caveats of the JSON report, and no prize", () =>
  withPage("apart", "", async (page) => {
    const texts = stored("apart").report.caveats.map(({ text }) => text);
    assert.ok(texts.length >= 3);
    assert.deepEqual(await page.locator(".notice li").allTextContents(), texts);
    assert.equal(await page.locator(".prizes .name").count(), 0);
    assert.match(await page.locator(".prizes").textContent(), /Overall prizeNone/);
  }));

test("the page's policy refuses a request", async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(process.env.PAGES, "dots.html")).href);
  const refused = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch("data:,text").then(
          () => resolve("nothing"),
          () => {},
        );
      }),
  );
  assert.equal(refused, "connect-src");
  await page.close();
});
