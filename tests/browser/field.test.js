// A large field, whose names share a stem.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { PHONE, stored, withPage } from "./pages.js";

const STANDINGS = "[aria-label=Standings]";
const names = stored("class").report.standings.map(({ player }) => player);

const cutNames = (links) =>
  links.filter((link) => link.scrollWidth > link.clientWidth + 1).map((link) => link.textContent);

test("on a phone, no view cuts a name short", () => {
  const look = async (reader) => {
    for (const view of ["standings", "player=3", "games&of=3&against=4", "game=5"]) {
      await reader.go(view);
      assert.ok((await reader.count(".name")) >= 2);
      assert.deepEqual(await reader.page.$$eval(".name", cutNames), [], view);
    }
  };
  return withPage("class", "", look, PHONE);
});

test("a search narrows the standings and says so, and Back finds it as it was", () => {
  const search = async (reader) => {
    await reader.page.type("[type=search]", "Student-07");
    const look = async () => [await reader.texts(`${STANDINGS} .name`), await reader.text(".rest small")];
    assert.deepEqual(await look(), [["cs101-student-07"], "Showing 1 of 44."]);
    await reader.click(`${STANDINGS} .name`);
    await reader.back();
    assert.deepEqual(await look(), [["cs101-student-07"], "Showing 1 of 44."]);
  };
  return withPage("class", "", search, PHONE);
});

test("the browser's Find reaches the last row, which is of a disqualified player", () =>
  withPage("class", "", async (reader) => {
    assert.deepEqual(await reader.texts(`${STANDINGS} .name`), names);
    const found = await reader.page.evaluate(
      () => window.find("crasher") && getSelection().anchorNode.parentElement.closest("tr").textContent,
    );
    assert.match(found, /^DQcrasher/);
  }));

test("print has every row of the standings, and every column of the crosstable", () =>
  withPage("class", "", async (reader) => {
    const pdf = await reader.page.pdf({ format: "A4" });
    const read = (order) => execFileSync("pdftotext", [order, "-", "-"], { input: pdf, encoding: "utf8" });
    const [standings] = read("-layout").split("Standings")[1].split("Adjusted points estimate");
    for (const name of names) assert.ok(standings.includes(name), name);
    // The last in rank heads a row and the last column.
    const sheets = read("-raw").split("\f");
    const crosstable = sheets.find((sheet) => sheet.includes("Crosstable")).replace(/\s/g, "");
    assert.equal(crosstable.split(names.at(-2)).length - 1, 2);
  }));

test("the last in rank has its results against all the others", () =>
  withPage("class", "#player=43", async (reader) => {
    assert.deepEqual(await reader.texts("[aria-label='Head to head'] .name"), names.slice(0, 42));
  }));

test("where the page lacks room for every pair, a player has its neighbours and is told of the rest", () =>
  withPage("crowd", "#player=130", async (reader) => {
    const ranks = await reader.numbers("[aria-label='Head to head'] .rank");
    assert.ok(ranks.includes(129) && !ranks.includes(1));
    assert.ok((await reader.text("main")).includes(`room for ${ranks.length} of its 129 opponents`));
  }));

for (const [name, players] of [
  ["fifteen", 15],
  ["class", 43],
]) {
  test(`a desktop shows all ${players} columns of a crosstable, headed by names`, () =>
    withPage(name, "", async (reader) => {
      const ranked = stored(name).report.standings.slice(0, players);
      assert.deepEqual(
        await reader.texts(".crosstable thead .name"),
        ranked.map(({ player }) => player),
      );
      const [region, grid] = await reader.boxes("[aria-label=Crosstable], .crosstable");
      assert.ok(grid.right <= region.right + 1);
    }));
}

test("the names of a crosstable stay in sight as it scrolls", () => {
  const scroll = async (reader) => {
    await reader.page.$eval("[aria-label=Crosstable]", (region) => {
      region.scrollIntoView();
      region.scrollTo(region.scrollWidth, region.scrollHeight);
    });
    await reader.settle();
    assert.ok(await reader.sees(".crosstable thead th:nth-last-child(2) .name"));
    assert.ok(await reader.sees(".crosstable tbody tr:nth-last-child(2) .name"));
  };
  return withPage("class", "", scroll, PHONE);
});
