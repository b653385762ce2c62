// What the page says in words.

import assert from "node:assert/strict";
import { test } from "node:test";

import { stored, withPage } from "./pages.js";

const onOneLine = (text) => text.replace(/\s+/g, " ");

for (const name of ["class", "fifteen", "level", "apart", "rescored-shard"]) {
  test(`each note on the page of ${name} is in the text report, word for word`, () =>
    withPage(name, "", async (reader) => {
      const text = onOneLine(stored(name).text);
      const notes = await reader.texts(".notice li, .prizes dt, .prizes small, .scoring");
      assert.ok(notes.length >= 4);
      for (const note of notes) assert.ok(text.includes(note), note);
    }));
}

test("the standings say what a point is, and what a forfeit costs", () =>
  withPage("class", "", async (reader) => {
    assert.match(await reader.text(".scoring"), /^A point is a shot, and a forfeit costs 2,000\./);
    await reader.go("player=1");
    assert.match(await reader.text(".note"), /^A point is a shot/);
  }));

test("every rank is told whether its lead is real", () =>
  withPage("class", "", async (reader) => {
    const { standings } = stored("class").report;
    const isClose = standings.map(({ lead, lead_error }) => lead !== null && lead <= (lead_error ?? Infinity));
    const cells = await reader.texts("[aria-label=Standings] td:nth-child(2)");
    assert.deepEqual(
      cells.map((cell) => cell.startsWith("≈")),
      isClose,
    );
    assert.ok(isClose.slice(1, 40).includes(true) && isClose.slice(1, 40).includes(false));
  }));

test("the newcomer's prize says when its lead could be chance", () =>
  withPage("class", "", async (reader) => {
    assert.match(await reader.text(".prizes > :last-child"), /^Newcomer's prize.*It leads .*which could be chance\.$/);
  }));

test("a pair that is level against the field is told why the crosstable shows a clear lead", () =>
  withPage("level", "", async (reader) => {
    const cell = ".crosstable tbody tr:first-child .ahead a";
    assert.match(await reader.page.$eval(cell, (link) => link.title), /^chains leads greedy by/);
    assert.match(await reader.text(cell), /^\+/);
    assert.match(await reader.text(".notice"), /cannot be told apart.*head to head, chains has a clear lead/);
  }));

test("the crosstable colours a pair just when its lead is beyond the error that the JSON report gives", () =>
  withPage("fifteen", "", async (reader) => {
    const { standings, comparisons } = stored("fifteen").report;
    const sideOf = (row, column) => {
      const pair = comparisons.find(({ a, b }) => [a, b].includes(row) && [a, b].includes(column));
      const lead = pair.a === row ? -pair.difference : pair.difference;
      if (Math.abs(lead) <= (pair.total_error ?? Infinity)) return "level";
      return lead > 0 ? "ahead" : "behind";
    };
    const names = standings.map(({ player }) => player);
    const sides = names.flatMap((row) => names.filter((name) => name !== row).map((column) => sideOf(row, column)));
    assert.equal(new Set(sides).size, 3);
    assert.deepEqual(
      await reader.page.$$eval(".crosstable .tinted", (cells) => cells.map((cell) => cell.classList[1])),
      sides,
    );
  }));

test("a player's own view has every caveat about it, even those that the standings sum up", () =>
  withPage("fifteen", "", async (reader) => {
    const { standings, caveats } = stored("fifteen").report;
    assert.match(await reader.text(".notice"), /more notes like the last/);
    for (const [place, { player }] of standings.entries()) {
      await reader.go(`player=${place + 1}`);
      const own = caveats.filter(({ players }) => players.includes(player)).map(({ text }) => text);
      assert.deepEqual(await reader.texts(".notice li"), own);
    }
  }));

test("every view of a rescored shard says that it is both", () =>
  withPage("rescored-shard", "", async (reader) => {
    for (const view of ["player=1", "games", `game=${stored("rescored-shard").games[0].id}`, "faults", "setup"]) {
      await reader.go(view);
      assert.match(await reader.text(".notice"), /unfinished.*shard 1\/2.*played at 1% per ms/, view);
    }
  }));

test("an unfinished run says so", () =>
  withPage("unplayed", "", async (reader) => {
    assert.match(await reader.text(".notice"), /unfinished: it has 0 of 300 games/);
  }));

test("players that never met get the caveats of the JSON report, and no prize", () =>
  withPage("apart", "", async (reader) => {
    const texts = stored("apart").report.caveats.map(({ text }) => text);
    assert.ok(texts.length >= 3);
    assert.deepEqual(await reader.texts(".notice li"), texts);
    assert.equal(await reader.count(".prizes .name"), 0);
    assert.match(await reader.text(".prizes"), /Overall prizeNone/);
  }));
