// What the players printed.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, stored, withPage } from "./pages.js";

const { report, games } = stored("chatty");

test("a replay shows what was printed in the turn on show, as text", () => {
  const look = async (reader) => {
    assert.deepEqual(await reader.texts(".output pre"), [String.raw`open_games=1 <b>\u{1b}[2J`]);
    assert.equal(await reader.count(".output b"), 0);
    await reader.press("Shift+ArrowRight");
    assert.deepEqual(await reader.texts(".output > *"), ["chatty, turn 10", `cell=${games[0].moves[9]}`]);
    await reader.press("End");
    assert.deepEqual(await reader.texts(".output pre"), [`cell=${games[0].moves.at(-1)}`, "done"]);
  };
  return withPage("chatty", "#game=0&move=0", look, PHONE);
});

test("a player's metrics are those of the JSON", () =>
  withPage("chatty", "#player=1", async (reader) => {
    const [name, mean] = await reader.texts("[aria-label=Metrics] td");
    assert.deepEqual([name, mean], ["cell", report.standings[0].metrics.cell.toFixed(2)]);
  }));

test("a run that keeps no output has no place for it", () =>
  withPage("dots", "#game=0", async (reader) => assert.equal(await reader.count(".output"), 0)));
