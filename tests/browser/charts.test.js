// Results by size, distributions and heat maps.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, stored, withPage } from "./pages.js";

test("results by size are measured against the field's mean on that size", () =>
  withPage("fifteen", "", async (reader) => {
    const { standings } = stored("fifteen").report;
    const pointsOn = (size) => standings.map(({ sizes }) => sizes[size].points_per_game);
    const gap = (place, size) => {
      const mean = pointsOn(size).reduce((sum, points) => sum + points) / standings.length;
      const percent = 100 * (pointsOn(size)[place] / mean - 1);
      return `${Math.round(Math.abs(percent))}% ${percent > 0 ? "worse" : "better"}`;
    };
    const gaps = standings.map((_, place) => [gap(place, 0), gap(place, 1)]);
    assert.deepEqual(await reader.texts("[aria-label='By board size'] b"), gaps.flat());
    await reader.go("player=15");
    assert.deepEqual(await reader.texts("[aria-label='By board size'] .tinted b"), gaps[14]);
    const ranks = [0, 1].map((size) => pointsOn(size).filter((points) => points < pointsOn(size)[14]).length + 1);
    assert.deepEqual(await reader.numbers("[aria-label='By board size'] td:nth-child(3)"), ranks);
  }));

test("a bar of a distribution is as high on the scale as its share of the games", () =>
  withPage("class", "#player=1", async (reader) => {
    const [title] = await reader.texts(".column title");
    const percent = (100 * Number(title.match(/(\d+) games?$/)[1])) / 24;
    const height = (column) => Number(column.getAttribute("height"));
    const levels = await reader.page.$$eval(".chart .share", (labels) =>
      labels.map((label) => ({ percent: parseFloat(label.textContent), y: Number(label.getAttribute("y")) })),
    );
    const pixelsPerPercent = (levels[0].y - levels[1].y) / levels[1].percent;
    assert.ok(Math.abs((await reader.page.$eval(".column", height)) / pixelsPerPercent - percent) < 0.01);
  }));

test("a heat map numbers its columns and rows, and a touch shows a cell's value", () => {
  const touch = async (reader) => {
    assert.deepEqual(await reader.numbers(".dealt text"), [...Array(11).keys(), ...Array(8).keys()]);
    const boards = stored("battleship").games.filter(({ seats }) => seats[0].player === "density");
    const ships = boards.filter(({ board }) => board[2 * 11 + 5] !== ".").length;
    await (await reader.page.$$(".dealt rect"))[2 * 11 + 5].tap();
    await reader.settle();
    assert.equal(await reader.text(".dealt .readout"), `(2,5): ${((100 * ships) / 8).toFixed(1)}% of games`);
  };
  return withPage("battleship", "", touch, PHONE);
});
