// Tables that sort by a column, and show a long list a part at a time.

import { button, html } from "./dom.js";
import { figure } from "./words.js";

/** @import { Child } from "./dom.js" */
/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => number | null} [key] Makes the column sortable.
 * @property {string} [style] `text` aligns left, and `wide` leaves the column out on a phone.
 */

const FIRST_ROWS = 25;
const MORE_ROWS = 1000;

/** @type {<Row>(label: string, columns: (Column<Row> | false)[], rows: Row[]) => HTMLElement} */
export const table = (label, wanted, given) => {
  const columns = wanted.filter((column) => column !== false);
  let [rows, shown] = [given, FIRST_ROWS];
  const body = html("tbody");
  const more = button("", () => {
    shown += MORE_ROWS;
    show();
  });

  function show() {
    const cells = (/** @type {typeof given[0]} */ row) =>
      columns.map(({ cell, style }) => html("td", { class: style }, cell(row)));
    body.replaceChildren(...rows.slice(0, shown).map((row) => html("tr", {}, ...cells(row))));
    more.hidden = shown >= rows.length;
    more.textContent = `Show ${figure(Math.min(MORE_ROWS, rows.length - shown))} more`;
  }

  const headings = columns.map(({ title, key, style }) => {
    const heading = html("th", { scope: "col", class: style });
    const sort = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      const place = (/** @type {typeof given[0]} */ row) => sign * (key?.(row) ?? sign * Number.MAX_VALUE);
      rows = given.toSorted((a, b) => place(a) - place(b));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      show();
    };
    heading.append(key ? button(title, sort) : title || "");
    return heading;
  });
  show();
  return html(
    "div",
    { class: "table" },
    scrolling(label, html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body)),
    more,
  );
};

/**
 * Lets what is wider than the window scroll by itself, with the keys too.
 * @type {(label: string, content: HTMLElement) => HTMLElement}
 */
export function scrolling(label, content) {
  return html("div", { class: "scrolling", role: "region", "aria-label": label, tabindex: 0 }, content);
}

/**
 * A figure with its error in smaller print.
 * @type {(value: string, detail: string) => HTMLElement}
 */
export function qualified(value, detail) {
  return html("span", { class: "qualified" }, html("b", {}, value), " ", html("small", {}, detail));
}
