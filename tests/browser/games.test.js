// The list of games.

import assert from "node:assert/strict";
import { test } from "node:test";

import { faultOf, stored, withPage } from "./pages.js";

test("a column sorts the table both ways", () =>
  withPage("dots", "#games&of=2", async (reader) => {
    const { report, games } = stored("dots");
    const own = games.filter(({ seats }) => seats.some(({ player }) => player === report.standings[1].player));
    for (const game of [own[0], own.at(-1)]) {
      await reader.click("th button", "Game");
      assert.equal(await reader.text("tbody a"), `▸\u00a0${game.id}`);
    }
  }));

/** The address of a player's games. */
function gamesOf(page, name) {
  return `#games&of=${stored(page).report.standings.findIndex(({ player }) => player === name) + 1}`;
}

const listedIds = async (reader) => (await reader.texts("tbody td:first-child")).map((text) => Number(text.slice(2)));
const idsOf = (page, admits) =>
  stored(page)
    .games.filter(admits)
    .map(({ id }) => id);
const plays = (name) => (game) => game.seats.some(({ player }) => player === name);
const forfeits = (name) => (game) => game.seats.some(({ player, fault }) => player === name && fault);

test("a player's own forfeits and its opponents' have different marks, and a filter finds them", () =>
  withPage("faulty", gamesOf("faulty", "redraws"), async (reader) => {
    await reader.choose("Show", "forfeits");
    const games = stored("faulty").games.filter((game) => plays("redraws")(game) && faultOf(game));
    assert.deepEqual(
      await listedIds(reader),
      games.map(({ id }) => id),
    );
    const marks = games.map((game) => (forfeits("redraws")(game) ? "forfeited: illegal" : "opponent forfeited"));
    assert.deepEqual(await reader.texts(".result .tag:first-child"), marks);
    assert.equal(new Set(marks).size, 2);
    await reader.choose("Show", "its own forfeits");
    assert.deepEqual(await listedIds(reader), idsOf("faulty", forfeits("redraws")));
  }));

test("a game that counts for nobody says so, and has no points", () =>
  withPage("dots", gamesOf("dots", "greedy"), async (reader) => {
    const out = stored("dots").report.standings.filter(({ disqualified }) => disqualified);
    const isVoid = (game) => out.some(({ player }) => plays(player)(game));
    const expected = stored("dots").games.filter(plays("greedy")).map(isVoid);
    assert.equal(new Set(expected).size, 2);
    assert.deepEqual(
      (await reader.texts(".result")).map((text) => text.includes("in nobody’s points")),
      expected,
    );
    assert.deepEqual(
      (await reader.texts("tbody td:nth-child(5)")).map((text) => text === "–"),
      expected,
    );
    await reader.choose("Show", "games that count");
    assert.deepEqual(
      await listedIds(reader),
      idsOf("dots", (game) => plays("greedy")(game) && !isVoid(game)),
    );
  }));

test("a list that is cut short says so", () =>
  withPage("fifteen", "#games", async (reader) => {
    assert.equal(await reader.text(".rest small"), "Showing 1,000 of 1,680.");
    await reader.click("button", "Show more");
    assert.deepEqual([await reader.count("tbody tr"), await reader.text(".rest small")], [1680, ""]);
  }));
