// The list of games.

import assert from "node:assert/strict";
import { test } from "node:test";

import { stored, withPage } from "./pages.js";

test("a column sorts the table both ways", () =>
  withPage("dots", "#games&of=2", async (reader) => {
    const { report, games } = stored("dots");
    const own = games.filter(({ seats }) => seats.some(({ player }) => player === report.standings[1].player));
    for (const game of [own[0], own.at(-1)]) {
      await reader.click("th button", "Game");
      assert.equal(await reader.text("tbody a"), `▸\u00a0${game.id}`);
    }
  }));
