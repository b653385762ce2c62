// The frame of a page, and which view an address shows.

import { html } from "./dom.js";
import { arrive, recall, remember } from "./place.js";
import { report } from "./report.js";
import { themeSwitch } from "./theme.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{ tab: string, draw: (route: URLSearchParams, signal: AbortSignal) => Child[] }} View */
/**
 * @typedef {object} Page
 * @property {Map<string | undefined, View>} views By the first key of the address.
 * @property {View} home The view for any other address.
 * @property {HTMLAnchorElement[]} tabs
 * @property {string[]} facts They stand under the title.
 * @property {() => Child} [banner] What stands above every view.
 * @property {string} footer
 */

/** @param {Page} page */
export function showPage({ views, home, tabs, facts, banner, footer }) {
  const main = html("main", { tabindex: -1 });
  let leaving = new AbortController();

  function showView() {
    leaving.abort();
    leaving = new AbortController();
    const route = arrive();
    const view = views.get(route.keys().next().value) ?? home;
    for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${view.tab}` ? "page" : null;
    main.replaceChildren(html("div", { class: "view" }, banner?.(), ...view.draw(route, leaving.signal)));
  }

  function navigate() {
    // A menu leads to the view that it is in, and keeps the focus. A link leads to the top of another view.
    const menu = document.activeElement instanceof HTMLSelectElement ? document.activeElement.id : "";
    const scroll = scrollY;
    showView();
    const sameMenu = menu ? document.getElementById(menu) : null;
    (sameMenu ?? main).focus({ preventScroll: true });
    scrollTo(0, recall("scroll") ?? (sameMenu ? scroll : 0));
    remember("scroll", scrollY);
  }

  const masthead = html(
    "div",
    {},
    html("h1", { dir: "auto" }, report.name),
    html("p", {}, facts.join(" · ")),
    html("nav", {}, ...tabs),
  );
  document.body.append(html("header", {}, masthead, themeSwitch()), main, html("footer", {}, footer));
  addEventListener("hashchange", navigate);
  showView();
  scrollTo(0, recall("scroll") ?? 0);
}
