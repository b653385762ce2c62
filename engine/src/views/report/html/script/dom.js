// Building the page. Strings only ever become text nodes and attribute values, so no name can become markup.

import { visit } from "./place.js";
import { address, isFeedback, nameOf, rankOf, replays } from "./report.js";

/** @import { Changes } from "./place.js" */
/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | undefined>} Attributes A key that starts with `--` is a CSS variable. */

/** @type {<Made extends HTMLElement | SVGElement>(element: Made, attributes: Attributes, children: Child[]) => Made} */
function fill(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (key.startsWith("--")) element.style.setProperty(key, `${value}`);
    else element.setAttribute(key, `${value}`);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes?: Attributes, ...children: Child[]) => HTMLElementTagNameMap[Tag]} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(title: Child, explanation: Child, ...content: Child[]) => HTMLElement} */
export function card(title, explanation, ...content) {
  const note = explanation && html("p", { class: "note" }, explanation);
  return html("section", { class: "card" }, html("h2", {}, title), note, ...content);
}

/** @type {(name: string, ...label: Child[]) => HTMLAnchorElement} */
export const tab = (name, ...label) => html("a", { href: `#${name}` }, ...label);

/** @type {(label: Child, action: () => void, attributes?: Attributes) => HTMLButtonElement} */
export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * A menu whose choices are changes to the address.
 * @type {(label: string, choices: { text: string, changes: Changes, chosen: boolean }[]) => HTMLElement}
 */
export function menu(label, choices) {
  const options = choices.map(({ text, chosen }) => new Option(text, text, chosen, chosen));
  const select = html("select", { id: `menu-${label}` }, ...options);
  select.addEventListener("change", () => visit(choices[select.selectedIndex].changes));
  return html("label", { class: "menu" }, label, select);
}

/** @type {(label: string, value: Child, detail?: Child) => HTMLElement} */
export function fact(label, value, detail) {
  return html("div", {}, html("dt", {}, label), html("dd", {}, value, detail && html("small", {}, detail)));
}

/** @type {(player: number) => HTMLElement} */
export function rankBadge(player) {
  return html("span", { class: rankOf(player) === "1" ? "rank first" : "rank" }, rankOf(player));
}

/** @type {(player: number) => HTMLElement} */
export function playerLink(player) {
  const href = isFeedback ? undefined : address.player(player);
  return html("a", { class: "name", href, title: nameOf(player), dir: "auto" }, nameOf(player));
}

/** @type {(player: number) => HTMLElement} */
export function rankedLink(player) {
  return html("span", { class: "ranked" }, rankBadge(player), playerLink(player));
}

/**
 * A link to a game's replay, or plain text if the page lacks that game.
 * @type {(id: number, text: string) => Child}
 */
export function gameLink(id, text) {
  return replays.has(id) ? html("a", { href: address.game(id) }, text) : text;
}
