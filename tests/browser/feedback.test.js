// One entrant's page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, scoresOf, stored, withPage } from "./pages.js";

const { games } = stored("contest");
const gamesOf = (name) => games.filter(({ seats }) => seats.some(({ player }) => player === name));

test("an entrant reads its rank, lists its own games and replays one with what it printed", () =>
  withPage("feedback-ann", "", async (reader) => {
    assert.match(await reader.text("main p"), /^ann has rank \d of 4\./);
    await reader.click("nav a", "Games");
    assert.equal(await reader.count("tbody tr"), gamesOf("ann").length);
    assert.equal(await reader.count("a.name[href]"), 0);
    const game = gamesOf("ann").find(({ seats }) => seats[0].player === "ann" && seats[1].player === "walker");
    await reader.go(`game=${game.id}`);
    assert.deepEqual(await reader.numbers(".score"), scoresOf(game));
    await reader.go(`game=${game.id}&move=1`);
    assert.deepEqual(await reader.texts(".output pre"), ["own-thought depth=4 <b> notes.txt …"]);
  }));

for (const name of ["ann", "rival", "broken"]) {
  test(`every address of the page of ${name} shows something that fits a phone`, () => {
    const visit = async (reader) => {
      for (const view of ["games", `game=${gamesOf("rival")[0].id}`, "game=999", "player=2", "setup", "result"]) {
        await reader.go(view);
        assert.ok((await reader.count("main h2")) > 0, view);
        assert.equal(
          await reader.page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth),
          0,
          view,
        );
      }
    };
    return withPage(`feedback-${name}`, "", visit, PHONE);
  });
}
