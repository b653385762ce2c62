// The reader's place, after a reload or Back.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, urlOf, withPage } from "./pages.js";
import { eventually } from "./reader.js";

test("the address follows the replay, so a reload and Back return to the move", () =>
  withPage("dots", "#game=0&move=5", async (reader) => {
    const entries = () => reader.page.evaluate(() => history.length);
    const before = await entries();
    for (const key of ["ArrowRight", "ArrowRight"]) await reader.press(key);
    await eventually(() => reader.hash(), "#game=0&move=7");
    assert.equal(await entries(), before);
    await reader.reload();
    assert.equal(await reader.move(), 7);
    for (const key of ["ArrowRight", "ArrowRight"]) await reader.press(key);
    await reader.click("nav a", "Setup");
    await reader.back();
    assert.equal(await reader.move(), 9);
  }));

test("the address keeps up with more steps than a browser lets it be rewritten", () =>
  withPage("dots", "#game=0&move=5", async (reader) => {
    await reader.page.evaluate(() => {
      const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
      for (let step = 0; step < 600; step++) ["ArrowRight", "ArrowLeft"].forEach(press);
      press("Home");
    });
    await eventually(() => reader.hash(), "#game=0&move=0");
  }));

test("the link to a move is copied", () =>
  withPage("battleship", "#game=0&beside=2&move=5", async (reader) => {
    await reader.press("ArrowRight");
    await reader.click("button", "Link to this move");
    await eventually(() => reader.text(".copier [role=status]"), "Copied.");
    await reader.page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
    await reader.press("Control+v");
    const pasted = () => reader.page.$eval("textarea", (area) => area.value);
    await eventually(pasted, `${urlOf("battleship")}#game=0&beside=2&move=6`);
  }));

test("another hunter under Beside keeps the move, and leaves the arrow keys to the replay", () =>
  withPage("battleship", "#game=0&move=5", async (reader) => {
    await reader.press("ArrowRight");
    await reader.choose("Beside", "segfault");
    assert.equal(await reader.move(), 6);
    await reader.press("ArrowLeft");
    await reader.settle();
    assert.deepEqual([await reader.move(), await reader.texts(".stage .name")], [5, ["none", "segfault"]]);
  }));

test("the theme outlasts a reload", () =>
  withPage("dots", "", async (reader) => {
    const paper = () => reader.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await paper();
    await reader.click(".theme");
    const after = await paper();
    await reader.reload();
    assert.notEqual(after, before);
    assert.equal(await paper(), after);
  }));

test("Back to a list finds its sort, its extra rows and the scroll, and so does a reload", () =>
  withPage("fifteen", "#games", async (reader) => {
    await reader.click("th button", "Points");
    await reader.click("button", "Show more");
    const link = "tbody tr:nth-child(1200) a";
    await reader.page.$eval(link, (link) => link.scrollIntoView({ block: "center" }));
    await reader.settle();
    const look = async () => [
      await reader.text("[aria-sort]"),
      await reader.text(link),
      Math.round((await reader.boxes(link))[0].top),
    ];
    const before = await look();
    await reader.click(link);
    assert.equal(await reader.page.evaluate(() => scrollY), 0);
    await reader.back();
    assert.deepEqual(await look(), before);
    await reader.reload();
    assert.deepEqual(await look(), before);
  }));

test("Back to the crosstable finds it scrolled as it was", () => {
  const scroll = async (reader) => {
    const cell = ".crosstable tr:nth-child(30) td:nth-child(35) a";
    await reader.page.$eval(cell, (link) => link.scrollIntoView({ block: "center", inline: "end" }));
    await reader.settle();
    await reader.click(cell);
    assert.match(await reader.text(".verdict"), / (leads|trails) /);
    await reader.back();
    assert.ok(await reader.sees(cell));
  };
  return withPage("class", "", scroll, PHONE);
});
