// How a replay shows a forfeit.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, faultOf, PHONE, stored, withPage } from "./pages.js";

const crashed = stored("battleship").games.find(faultOf);

for (const name of ["dots", "battleship"]) {
  for (const viewport of [DESKTOP, PHONE]) {
    test(`the reason for a forfeit in ${name} is in sight in a window of ${viewport.width} pixels`, () => {
      const look = async (reader) => assert.ok(await reader.sees(".reason pre"));
      return withPage(name, `#game=${stored(name).games.find(faultOf).id}`, look, viewport);
    });
  }
}

test("a hunter's replay opens at its forfeit, and a mark over the slider leads back there", () =>
  withPage("battleship", `#game=${crashed.id}`, async (reader) => {
    const frame = crashed.moves.length + 1;
    assert.equal(await reader.move(), frame);
    await reader.press("End");
    const last = await reader.move();
    assert.ok(last > frame + 20);
    const [slider, mark] = await reader.boxes(".track input, .mark.forfeit");
    const share = (mark.left + mark.width / 2 - slider.left) / slider.width;
    assert.ok(Math.abs(share - frame / last) < 0.02);
    await reader.click(".mark.forfeit");
    assert.equal(await reader.move(), frame);
    assert.match(await reader.text(".commentary"), /^segfault forfeits/);
  }));

test("of a refused turn of Dots, only the line at fault is marked as refused", () => {
  const game = stored("dots").games.find((game) => /already/.test(faultOf(game)?.detail));
  return withPage("dots", `#game=${game.id}`, async (reader) => {
    const ends = (lines) => lines.map((line) => ["x1", "y1", "x2", "y2"].map((end) => Number(line.getAttribute(end))));
    assert.deepEqual(await reader.page.$$eval(".board .refused", ends), [[0, 0, 1, 0]]);
    assert.equal(await reader.count(".board .tried"), 1);
  });
});
