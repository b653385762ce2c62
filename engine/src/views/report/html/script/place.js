// The reader's place, kept in the browser's history so that Back and a reload return to it.
//
// What is worth sharing goes in the address. The rest, such as the scroll, goes in the state of the history's entry.

/** @typedef {Record<string, string | number | undefined>} Changes A key whose value is undefined is taken out. */

/** Browsers refuse to rewrite an entry more than ten or twenty times a second. */
const PAUSE_MS = 200;

let route = new URLSearchParams();
/** @type {Record<string, any>} */
let state = {};
/** The address as it was last read or written. */
let written = "";
let isSaved = true;
let pause = 0;

/** @type {(changes: Changes) => URLSearchParams} */
function changed(changes) {
  const copy = new URLSearchParams(route);
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined) copy.delete(key);
    else copy.set(key, `${value}`);
  }
  return copy;
}

/**
 * The present address, with some keys changed. A key with no value has no `=`.
 * @type {(changes: Changes) => string}
 */
export function addressWith(changes) {
  return `#${changed(changes)}`.replace(/=(?=&|$)/g, "");
}

function save() {
  // Another address means that the reader has left, and that the entry is no longer this view's.
  if (isSaved || location.hash !== written) return;
  history.replaceState(state, "", route.size > 0 ? addressWith({}) : null);
  written = location.hash;
  isSaved = true;
}

function saveSoon() {
  isSaved = false;
  if (pause) return;
  save();
  pause = setTimeout(() => {
    pause = 0;
    if (!isSaved) saveSoon();
  }, PAUSE_MS);
}

/** Takes up the entry that the browser is at. */
export function arrive() {
  written = location.hash;
  route = new URLSearchParams(written.slice(1));
  state = history.state ?? {};
  isSaved = true;
}

export const presentRoute = () => new URLSearchParams(route);

/**
 * Makes the address say what the view now shows, with no new entry in the history.
 * @type {(changes: Changes) => void}
 */
export function amendAddress(changes) {
  route = changed(changes);
  saveSoon();
}

/**
 * Shows the view again under a changed address, as a new entry in the history.
 * @type {(changes: Changes) => void}
 */
export function visit(changes) {
  save();
  location.assign(addressWith(changes));
}

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  state[key] = value;
  saveSoon();
}

/** @type {(key: string) => any} */
export const recall = (key) => state[key];

history.scrollRestoration = "manual";
addEventListener("scroll", () => remember("scroll", scrollY));
// The click may be on a link, which leaves the entry before the pause is over.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) save();
});
