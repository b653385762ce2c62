// Tables that sort by a column and can be searched, and that Back and a reload find as they were left.

import { button, html } from "./dom.js";
import { recall, remember } from "./place.js";
import { figure, margin } from "./words.js";

/** @import { Estimate } from "./data.d.ts" */
/** @import { Child } from "./dom.js" */
/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => number | null} [key] Makes the column sortable.
 * @property {string} [style] `text` aligns left, and `wide` leaves the column out on a phone.
 */

/**
 * @typedef {object} Arrangement How the reader has arranged a table.
 * @property {number} column The one that it is sorted by, or −1.
 * @property {number} sign 1 for ascending, and −1 for descending.
 * @property {number} shown The most rows to show.
 * @property {string} sought
 */

/** As many as a tournament can have players, so that the browser's Find and its print miss none of them. */
const ROWS_AT_A_TIME = 1000;
const FEWEST_TO_SEARCH = 13;

/**
 * Rows with no figure come last either way.
 * @type {<Row>(rows: Row[], column: Column<Row> | undefined, sign: number) => Row[]}
 */
const sorted = (rows, column, sign) => {
  const place = (/** @type {typeof rows[0]} */ row) => sign * (column?.key?.(row) ?? sign * Number.MAX_VALUE);
  return rows.toSorted((a, b) => place(a) - place(b));
};

/** @type {(sought: string, seek: (sought: string) => void) => HTMLElement} */
function searchBox(sought, seek) {
  const label = "Find a player";
  const box = html("input", { type: "search", value: sought, placeholder: label, "aria-label": label });
  box.addEventListener("input", () => seek(box.value));
  return box;
}

/**
 * `label` must be unique in its view. Given `nameIn`, a long table can be searched by that name.
 * @type {<Row>(label: string, columns: (Column<Row> | false)[], rows: Row[], nameIn?: (row: Row) => string) => HTMLElement}
 */
export const table = (label, wanted, rows, nameIn) => {
  /** @typedef {typeof rows[0]} Row */
  const columns = wanted.filter((column) => column !== false);
  /** @type {Arrangement} */
  let arrangement = recall(`table ${label}`) ?? { column: -1, sign: 1, shown: ROWS_AT_A_TIME, sought: "" };
  const body = html("tbody");
  const status = html("small", { role: "status" });
  const more = button("Show more", () => arrange({ shown: arrangement.shown + ROWS_AT_A_TIME }));
  const headings = columns.map(({ title, key, style }, column) => {
    const sort = () => arrange({ column, sign: column === arrangement.column ? -arrangement.sign : 1 });
    return html("th", { scope: "col", class: style }, key ? button(title, sort) : title);
  });

  /** @param {Partial<Arrangement>} changes */
  function arrange(changes) {
    arrangement = { ...arrangement, ...changes };
    remember(`table ${label}`, arrangement);
    show();
  }

  function show() {
    const { column, sign, shown, sought } = arrangement;
    const isFound = (/** @type {Row} */ row) =>
      !nameIn || nameIn(row).toLowerCase().includes(sought.trim().toLowerCase());
    const found = sorted(rows.filter(isFound), columns[column], sign);
    const cells = (/** @type {Row} */ row) => columns.map(({ cell, style }) => html("td", { class: style }, cell(row)));
    body.replaceChildren(...found.slice(0, shown).map((row) => html("tr", {}, ...cells(row))));
    const order = sign > 0 ? "ascending" : "descending";
    headings.forEach((heading, index) => (heading.ariaSort = index === column ? order : null));
    const count = body.rows.length;
    status.textContent = count < rows.length ? `Showing ${figure(count)} of ${figure(rows.length)}.` : "";
    more.hidden = count === found.length;
  }

  show();
  const isSearchable = nameIn !== undefined && rows.length >= FEWEST_TO_SEARCH;
  return html(
    "div",
    { class: "table" },
    isSearchable && searchBox(arrangement.sought, (sought) => arrange({ sought })),
    scrolling(label, html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body)),
    html("div", { class: "rest" }, status, more),
  );
};

/**
 * Lets what is larger than the window scroll by itself, with the keys too.
 * @type {(label: string, content: HTMLElement) => HTMLElement}
 */
export function scrolling(label, content) {
  const region = html("div", { class: "scrolling", role: "region", "aria-label": label, tabindex: 0 }, content);
  const key = `scroll ${label}`;
  const place = recall(key);
  if (place) requestAnimationFrame(() => region.scrollTo(place));
  region.addEventListener("scroll", () => remember(key, { left: region.scrollLeft, top: region.scrollTop }));
  return region;
}

/**
 * A figure with its error in smaller print.
 * @type {(value: string, detail: string) => HTMLElement}
 */
export function qualified(value, detail) {
  return html("span", { class: "qualified" }, html("b", {}, value), " ", html("small", {}, detail));
}

/**
 * The figure that a row is ranked by, with a mark if the row cannot be told apart from the next.
 * @type {(estimate: Estimate, isClose: boolean) => HTMLElement}
 */
export function rankingFigure(estimate, isClose) {
  const label = "cannot be told apart from the next in rank";
  const mark = isClose && html("span", { class: "close", role: "img", title: label, "aria-label": label }, "≈");
  return html("span", { class: "marked" }, mark, qualified(figure(estimate.value, 3), margin(estimate, 3)));
}
