// The switch between light and dark, which the browser remembers.

import { button, html } from "./dom.js";

const KEY = "ringside-theme";

/**
 * A browser may deny a page its storage, and then the choice lasts until a reload.
 * @type {(use: (storage: Storage) => void) => void}
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function themeSwitch() {
  const { style } = document.documentElement;
  withStorage((storage) => (style.colorScheme = storage.getItem(KEY) ?? ""));
  const switchTheme = () => {
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (style.colorScheme || usual) === "dark" ? "light" : "dark";
    style.colorScheme = wanted;
    withStorage((storage) => storage.setItem(KEY, wanted));
  };
  const attributes = { class: "theme", "aria-label": "Switch between light and dark", title: "Light or dark" };
  return button(html("i"), switchTheme, attributes);
}
