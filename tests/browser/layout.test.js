// What holds for every view.

import assert from "node:assert/strict";
import { test } from "node:test";

import { browser, DESKTOP, urlOf, withPage } from "./pages.js";

const VIEWS = ["player=1", "player=4", "games", "games&of=1&against=2", "game=0", "faults", "setup", "standings"];
const WRONG_ADDRESSES = ["player=99", "game=99999", "game=x", "game=1&move=9999&beside=1", "games&of=0", "%"];
const PAGES = ["dots", "battleship", "disqualified", "apart", "unplayed", "class", "swiss", "walkover", "hiders"];

for (const name of PAGES) {
  for (const viewport of [DESKTOP, { width: 340, height: 800 }]) {
    test(`every view of ${name} fits a window of ${viewport.width} pixels, and has no markup from a name`, () => {
      const visit = async (reader) => {
        for (const view of [...VIEWS, ...WRONG_ADDRESSES]) {
          await reader.go(view);
          const seen = await reader.page.evaluate(() => ({
            spill: document.documentElement.scrollWidth - document.documentElement.clientWidth,
            hasHeading: document.querySelector("main h2") !== null,
            emptyCharts: document.querySelectorAll(".chart svg:empty").length,
            images: document.images.length,
            slips: new XMLSerializer()
              .serializeToString(document.querySelector("main"))
              .match(/\b(NaN|undefined|null|Infinity)\b/g),
          }));
          assert.deepEqual(seen, { spill: 0, hasHeading: true, emptyCharts: 0, images: 0, slips: null }, view);
        }
      };
      return withPage(name, "", visit, viewport);
    });
  }
}

test("the page's policy refuses a request", async () => {
  const page = await browser.newPage();
  await page.goto(urlOf("dots"));
  const refused = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch("data:,text").then(
          () => resolve("nothing"),
          () => {},
        );
      }),
  );
  assert.equal(refused, "connect-src");
  await page.close();
});
