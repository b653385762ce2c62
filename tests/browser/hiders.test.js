// Hiders, and hits that name no ship.

import assert from "node:assert/strict";
import { test } from "node:test";

import { stored, withPage } from "./pages.js";

const { report, games } = stored("hiders");
const ranked = report.hiders.filter(({ rank }) => rank !== null);
const namesOf = (hiders) => hiders.map(({ hider }) => hider);

async function assertShots(reader, selector, rows, decimals) {
  const shown = (await reader.texts(selector)).map((text) => text.match(/[\d.]+/g));
  const expected = rows.map((row) => [row.shots_per_game.toFixed(decimals), row.shots_error.toFixed(decimals)]);
  assert.deepEqual(shown.slice(0, rows.length), expected);
}

test("hiders are ranked as in the JSON, with the disqualified one last", () =>
  withPage("hiders", "", async (reader) => {
    assert.deepEqual(await reader.texts("[aria-label=Hiders] .name"), namesOf(report.hiders));
    assert.deepEqual(await reader.texts("[aria-label=Hiders] .rank"), ["1", "2", "DQ"]);
    await assertShots(reader, "[aria-label=Hiders] .marked", ranked, 3);
  }));

test("the table has each hunter's shots on the boards of each hider that counts", () =>
  withPage("hiders", "", async (reader) => {
    assert.deepEqual(await reader.texts(".against thead .name"), namesOf(ranked));
    const cells = report.standings.flatMap((_, hunter) => ranked.map(({ hunters }) => hunters[hunter]));
    await assertShots(reader, ".against td.tinted", cells, 2);
  }));

test("a hider's map gives the share of its legal boards that had a ship in each cell", () =>
  withPage("hiders", "", async (reader) => {
    const expected = ranked.flatMap(({ ship_cells, boards, faults }) =>
      ship_cells.map((count) => ((100 * count) / (boards - faults)).toFixed(1)),
    );
    const titles = await reader.texts("figure.dealt:has(.ranked) rect title");
    const shown = titles.map((title) => title.match(/([\d.]+)%/)[1]);
    assert.deepEqual(shown, expected);
  }));

test("a hider's count of faults leads to the reason for its first", () =>
  withPage("hiders", "", async (reader) => {
    await reader.click("[aria-label=Hiders] a.bad");
    const details = report.hiders.flatMap(({ first_fault }) => first_fault?.detail ?? []);
    assert.equal(details.length, 2);
    assert.deepEqual(await reader.texts(".entry pre"), details);
  }));

test("a replay names the board's hider, and only its sinkings are discs", () => {
  const game = games.find(({ hider }) => hider !== "uniform");
  return withPage("hiders", `#game=${game.id}`, async (reader) => {
    assert.ok((await reader.text("main")).includes(`placed by ${game.hider}.`));
    // Two hunters are shown side by side, and the fleet has five ships in 20 cells.
    assert.deepEqual([await reader.count("circle.hit"), await reader.count("circle.unnamed")], [2 * 5, 2 * 15]);
  });
});
