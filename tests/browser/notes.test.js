// What the page says in words.

import assert from "node:assert/strict";
import { test } from "node:test";

import { stored, withPage } from "./pages.js";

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
