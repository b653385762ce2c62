// The standings and the charts beside them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { stored, withPage } from "./pages.js";

const STANDINGS = "[aria-label=Standings]";

for (const name of ["dots", "oblong", "battleship"]) {
  const { report, games } = stored(name);

  test(`the standings of ${name} are those of the JSON report`, () =>
    withPage(name, "", async (reader) => {
      assert.equal(await reader.page.title(), report.name);
      assert.deepEqual(
        await reader.texts(`${STANDINGS} .name`),
        report.standings.map(({ player }) => player),
      );
      const points = await reader.numbers(`${STANDINGS} td:nth-child(2) b`);
      for (const [place, row] of report.standings.entries()) {
        if (row.games > 0) assert.ok(Math.abs(points[place] - row.points_per_game) < 0.00051, row.player);
      }
      assert.equal(await reader.text(".prizes .name"), report.prizes.overall);
    }));

  test(`a click on "worst" in the standings of ${name} replays the game with the most points`, () =>
    withPage(name, "", async (reader) => {
      const leader = report.standings[0].player;
      const counts = ({ player }) => !report.standings.find((row) => row.player === player).disqualified;
      const pointsIn = ({ seats }) =>
        (seats.every(counts) && seats.find(({ player }) => player === leader)?.points) || 0;
      const worst = games.reduce((most, game) => (pointsIn(game) > pointsIn(most) ? game : most));
      await reader.click("a", "worst");
      assert.equal(await reader.text("h2"), `Game ${worst.id}`);
    }));
}

test("each hunter with adjusted points has them in the standings, and as an interval in the chart", () =>
  withPage("battleship", "", async (reader) => {
    const rows = stored("battleship").report.standings;
    const figures = rows.map((row) => row.adjusted_points_per_game?.toFixed(3) ?? "–");
    assert.deepEqual(await reader.texts(`${STANDINGS} td:nth-child(3) b`), figures);
    const titles = await reader.texts(".interval.adjusted title");
    assert.deepEqual(
      titles.map((title) => title.split(" ")[1]),
      figures.filter((figure) => figure !== "–"),
    );
    assert.equal(titles.length, rows.length - 1);
  }));
