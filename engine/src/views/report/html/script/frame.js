// The frame of a page, and which view an address shows.

import { html } from "./dom.js";
import { arrive, presentRoute, recall, remember } from "./place.js";
import { report } from "./report.js";
import { themeSwitch } from "./theme.js";

/** @import { Child } from "./dom.js" */
/**
 * @typedef {object} View
 * @property {string} tab
 * @property {(route: URLSearchParams, signal: AbortSignal) => Child[]} draw
 * @property {boolean} [isStill] Whether it is left as it is when a ladder's figures change.
 */
/**
 * @typedef {object} Frame
 * @property {HTMLAnchorElement[]} tabs
 * @property {string[]} facts They stand under the title.
 * @property {string} footer
 */
/**
 * @typedef {object} Page
 * @property {Map<string | undefined, View>} views By the first key of the address.
 * @property {View} home The view for any other address.
 * @property {() => Frame} frame
 * @property {() => Child} [banner] What stands above every view.
 */

/**
 * Returns the means to tell which view is on show, and to draw it again.
 * @type {(page: Page) => { view: () => View, redraw: () => void }}
 */
export function showPage({ views, home, frame, banner }) {
  const main = html("main", { tabindex: -1 });
  const factLine = html("p");
  const nav = html("nav");
  const foot = html("footer");
  let leaving = new AbortController();
  const view = () => views.get(presentRoute().keys().next().value) ?? home;

  function redraw() {
    leaving.abort();
    leaving = new AbortController();
    const { tabs, facts, footer } = frame();
    for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${view().tab}` ? "page" : null;
    factLine.replaceChildren(facts.join(" · "));
    nav.replaceChildren(...tabs);
    foot.replaceChildren(footer);
    main.replaceChildren(html("div", { class: "view" }, banner?.(), ...view().draw(presentRoute(), leaving.signal)));
  }

  function navigate() {
    // A menu leads to the view that it is in, and keeps the focus. A link leads to the top of another view.
    const menu = document.activeElement instanceof HTMLSelectElement ? document.activeElement.id : "";
    const scroll = scrollY;
    arrive();
    redraw();
    const sameMenu = menu ? document.getElementById(menu) : null;
    (sameMenu ?? main).focus({ preventScroll: true });
    scrollTo(0, recall("scroll") ?? (sameMenu ? scroll : 0));
    remember("scroll", scrollY);
  }

  const masthead = html("div", {}, html("h1", { dir: "auto" }, report.name), factLine, nav);
  document.body.append(html("header", {}, masthead, themeSwitch()), main, foot);
  addEventListener("hashchange", navigate);
  arrive();
  redraw();
  scrollTo(0, recall("scroll") ?? 0);
  return { view, redraw };
}
