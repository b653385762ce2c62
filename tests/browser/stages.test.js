// The stages of a Swiss, and the bracket of a knockout.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, PHONE, stored, withPage } from "./pages.js";

const swiss = stored("swiss").report;
const knockout = stored("knockout").report;

/** A player's match in a stage, with its opponent, or undefined if it has none. */
function matchOf(stage, player) {
  const match = stage.matches.find(({ a, b }) => a === player || b === player);
  return match && { ...match, opponent: match.a === player ? match.b : match.a };
}

const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

test("a Swiss has a cell for each player and stage, which says what the JSON does", () =>
  withPage("swiss", "", async (reader) => {
    const names = swiss.standings.map(({ player }) => player);
    const cell = (player, stage) => {
      const match = matchOf(stage, player);
      if (!match) return stage.byes.includes(player) ? "bye" : "";
      const letter = match.winner === null ? "D" : match.winner === player ? "W" : "L";
      return `${letter}${names.indexOf(match.opponent) + 1}`;
    };
    const cells = names.flatMap((player) => swiss.stages.map((stage) => cell(player, stage)));
    assert.deepEqual(await reader.texts(".swiss td:not(.text)"), cells);
    const matchPoints = swiss.standings.map((row) => row.match_points);
    assert.deepEqual(await reader.numbers("td.merit"), matchPoints);
  }));

for (const viewport of [DESKTOP, PHONE]) {
  test(`a bracket of 44 has every match, with whole names and no scrolling, in ${viewport.width} pixels`, () => {
    const look = async (reader) => {
      const winners = knockout.stages.flatMap(({ matches }) => matches.map(({ winner }) => winner));
      assert.deepEqual((await reader.texts(".through .name")).sort(), winners.sort());
      assert.equal(await reader.text(".last > .fixture .through .name"), knockout.prizes.overall);
      const boxes = await reader.boxes(".fixture");
      assert.equal(boxes.length, 43);
      assert.ok(boxes.every((box, index) => boxes.slice(index + 1).every((other) => !overlap(box, other))));
      const cutOff = (selector) =>
        [...document.querySelectorAll(selector)].filter((found) => found.scrollWidth > found.clientWidth).length;
      assert.equal(await reader.page.evaluate(cutOff, "[aria-label=Bracket], .entrant .name"), 0);
    };
    return withPage("knockout", "", look, viewport);
  });
}

test("a match leads to its games, and a player's view lists its matches", () =>
  withPage("knockout", "", async (reader) => {
    await reader.click(".fixture > small a", "Final");
    assert.match(await reader.hash(), /^#games&of=[12]&against=[12]$/);
    await reader.go("player=1");
    const opponents = knockout.stages.flatMap((stage) => matchOf(stage, knockout.prizes.overall)?.opponent ?? []);
    assert.deepEqual(await reader.texts("[aria-label=Matches] .name"), opponents);
  }));

test("a winner by disqualification has its rank, although no game of its counts", () =>
  withPage("walkover", "", async (reader) => {
    assert.deepEqual(await reader.texts("[aria-label=Standings] .rank"), ["1", "DQ"]);
    assert.equal(await reader.text(".last > .fixture > small"), "Final · by disqualification");
  }));

test("a bracket that is not played yet shows who is waiting for whom", () =>
  withPage("unplayed-knockout", "", async (reader) => {
    assert.deepEqual(await reader.texts(".last > .fixture .entrant"), ["1p0", "To be decided"]);
    assert.equal(await reader.count(".through"), 0);
  }));
