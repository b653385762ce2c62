// The replay viewer.

import assert from "node:assert/strict";
import { test } from "node:test";

import { faultOf, PHONE, scoresOf, stored, withPage } from "./pages.js";
import { eventually } from "./reader.js";

for (const name of ["dots", "oblong", "battleship"]) {
  test(`each game of ${name} opens with the stored score, and any fault's reason`, () =>
    withPage(name, "", async (reader) => {
      const { games } = stored(name);
      assert.equal(games.some(faultOf), name !== "oblong");
      for (const game of games) {
        await reader.go(`game=${game.id}`);
        const scores = await reader.numbers(".score");
        assert.deepEqual(scores.slice(0, game.seats.length), scoresOf(game), `game ${game.id}`);
        if (faultOf(game)) assert.equal(await reader.text(".reason pre"), faultOf(game).detail);
      }
    }));
}

test("the squares on a board of Dots are the stored ones, and go when the replay goes back", () =>
  withPage("dots", "#game=0", async (reader) => {
    const owned = () => Promise.all([0, 1].map((seat) => reader.count(`.board .owner.seat-${seat}`)));
    assert.deepEqual(await owned(), scoresOf(stored("dots").games[0]));
    await reader.click("[aria-label=Start]");
    assert.deepEqual([await owned(), await reader.count(".board .line")], [[0, 0], 4]);
  }));

test("a board of Dots numbers its columns and its rows", () =>
  withPage("oblong", "#game=0", async (reader) => {
    assert.deepEqual(await reader.numbers(".board .edge"), [0, 1, 2, 3, 4, 5, 0, 1, 2]);
  }));

test("keys step, jump and play", () =>
  withPage("dots", "#game=0&move=5", async (reader) => {
    const last = stored("dots").games[0].moves.length - 4;
    const steps = [
      ["ArrowRight", 6],
      ["Shift+ArrowRight", 16],
      ["Home", 0],
      ["End", last],
      ["ArrowLeft", last - 1],
    ];
    for (const [key, expected] of steps) {
      await reader.press(key);
      assert.equal(await reader.move(), expected, key);
    }
    await reader.press(" ");
    await eventually(() => reader.text(".counter"), `${last} / ${last}`);
    assert.equal(await reader.count("[aria-label=Play]"), 1);
  }));

test("two hunters are shown side by side, each with the whole fleet hit, or one alone", () =>
  withPage("battleship", "#game=0", async (reader) => {
    await reader.choose("Beside", "density");
    assert.deepEqual(await reader.texts(".stage .name"), ["none", "density"]);
    assert.deepEqual(await Promise.all([1, 2].map((nth) => reader.count(`.stage:nth-child(${nth}) .hit`))), [20, 20]);
    const [left, right] = await reader.boxes(".board");
    assert.equal(left.y, right.y);
    const { games } = stored("battleship");
    assert.deepEqual(await reader.numbers(".score"), [games[0], games[2]].flatMap(scoresOf));
    await reader.choose("Beside", "nobody");
    assert.deepEqual(await reader.texts(".stage .name"), ["none"]);
  }));

test("on a phone, the numbers of two hunters' shots are at least 10 pixels high", () => {
  const measure = async (reader) => {
    const heightOf = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().d;
    for (const nth of [1, 2]) {
      const height = await reader.page.$eval(`.stage:nth-child(${nth}) .miss`, heightOf);
      assert.ok(height >= 10, `${height}`);
    }
  };
  return withPage("battleship", "#game=0", measure, PHONE);
});

test("an enlarged board scrolls to each move, and stays enlarged after a reload", () => {
  const follow = async (reader) => {
    const [fitted] = await reader.boxes(".board");
    await reader.click(".menu [type=checkbox]");
    await eventually(() => reader.hash(), "#game=0&enlarge");
    await reader.reload();
    assert.ok((await reader.boxes(".board"))[0].width > 2 * fitted.width);
    for (let step = 0; step < 8; step++) {
      const [pane, move] = await reader.boxes(".window, .latest");
      assert.ok(move.left >= pane.left && move.right <= pane.right, `step ${step}`);
      assert.ok(move.top >= pane.top && move.bottom <= pane.bottom, `step ${step}`);
      await reader.press("Shift+ArrowLeft");
    }
  };
  return withPage("large", "#game=0", follow, PHONE);
});
