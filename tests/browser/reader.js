// What a reader of the page can do and see.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

const PATIENCE_MS = 20_000;

/** Waits until `look` gives what is expected. */
export async function eventually(look, expected, message) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isDeepStrictEqual(await look(), expected) && Date.now() < deadline) await sleep(25);
  assert.deepEqual(await look(), expected, message);
}

export class Reader {
  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** Follows an address within the page. */
  async go(hash) {
    await this.page.evaluate((hash) => void (location.hash = hash), hash);
    await this.settle();
  }

  async back() {
    await this.page.evaluate(async () => {
      history.back();
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    });
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** Waits until the page has answered what the reader did, and has drawn its charts. */
  settle() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** Clicks the first match of a selector, or the first whose text starts with `text`. */
  async click(selector, text = "") {
    const index = (await this.texts(selector)).findIndex((found) => found.startsWith(text));
    assert.ok(index >= 0, `no ${selector} says "${text}"`);
    await (await this.page.$$(selector))[index].click();
    await this.settle();
  }

  /** Gives a menu the focus, and chooses from it. */
  async choose(label, text) {
    await this.page.focus(`#menu-${label}`);
    await this.page.select(`#menu-${label}`, text);
    await this.settle();
  }

  /** @param {string} keys Such as `Home` or `Shift+ArrowRight`. */
  async press(keys) {
    const { keyboard } = this.page;
    for (const key of keys.split("+")) await keyboard.down(key);
    for (const key of keys.split("+").reverse()) await keyboard.up(key);
  }

  texts(selector) {
    return this.page.evaluate(
      (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent),
      selector,
    );
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  async numbers(selector) {
    return (await this.texts(selector)).map((text) => Number(text.replaceAll(",", "").replace("−", "-")));
  }

  async count(selector) {
    return (await this.texts(selector)).length;
  }

  /** Where each match is in the window. */
  boxes(selector) {
    const measure = (selector) =>
      [...document.querySelectorAll(selector)].map((found) => found.getBoundingClientRect().toJSON());
    return this.page.evaluate(measure, selector);
  }

  /** Whether the middle of the first match is in the window, with nothing over it. */
  sees(selector) {
    return this.page.$eval(selector, (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === element;
    });
  }

  hash() {
    return this.page.evaluate(() => location.hash);
  }

  /** The frame that a replay shows. */
  move() {
    return this.page.$eval(".track input", (slider) => slider.valueAsNumber);
  }
}
