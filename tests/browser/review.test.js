// What a judge made of a game, in its replay.

import assert from "node:assert/strict";
import { test } from "node:test";

import { withPage } from "./pages.js";

// Two chains of five are left. Seat 0 opens one, and seat 1 takes all of it, though it should decline at move 5.

test("a blunder is marked on the slider, and shows its cost and the better line", () =>
  withPage("blunder", "#game=0&move=4", async (reader) => {
    const shown = async () => [
      await reader.text(".review b"),
      await reader.count(".board .better"),
      await reader.text(".blunder-note"),
    ];
    assert.deepEqual(await shown(), ["−6", 0, ""]);
    assert.equal(await reader.count(".mark.blunder"), 1);
    await reader.click(".mark.blunder");
    assert.equal(await reader.move(), 5);
    const [height, better, note] = await shown();
    assert.deepEqual([height, better], ["0", 1]);
    assert.match(note, /threw away 3 squares in failing to double-deal/);
  }));

test("keys and buttons leap to turns, captures and blunders", () =>
  withPage("blunder", "#game=0&move=0", async (reader) => {
    const leaps = [
      ["b", 5],
      ["b", 5],
      ["t", 7],
      ["c", 8],
      ["Shift+C", 2],
      ["Shift+T", 1],
    ];
    for (const [key, expected] of leaps) {
      await reader.press(key);
      assert.equal(await reader.move(), expected, key);
    }
    await reader.press("End");
    await reader.click("button", "Next blunder");
    assert.equal(await reader.move(), 5);
  }));

test("a hunter's blunder frames the likeliest cells", () =>
  withPage("battleship", "#game=0&move=0&beside=none", async (reader) => {
    await reader.press("b");
    assert.match(await reader.text(".blunder-note"), /Best was cell/);
    assert.notEqual(await reader.count(".board .better"), 0);
    assert.match(await reader.text(".review b"), /^\d+%$/);
  }));
