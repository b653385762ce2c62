// Numbers as the page writes them.

/** @import { Estimate } from "./data.d.ts" */

/**
 * By the number of decimals. Making one is far slower than using it.
 * @type {Intl.NumberFormat[]}
 */
const FORMATS = [];

/** @type {(value: number | null, decimals?: number) => string} */
export function figure(value, decimals = 0) {
  if (value === null) return "–";
  FORMATS[decimals] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
  });
  return FORMATS[decimals].format(value).replace("-", "−");
}

/** @type {(value: number | null, decimals: number) => string} */
export function signed(value, decimals) {
  const text = figure(value, decimals);
  return value !== null && value > 0 && text !== figure(0, decimals) ? `+${text}` : text;
}

/** @type {(estimate: Estimate, decimals: number) => string} */
export function margin({ value, error }, decimals) {
  if (value === null) return "";
  return `±\u00a0${error === null ? "?" : figure(error, decimals)}`;
}

/** @type {(count: number, noun: string) => string} */
export function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @type {(text: string) => string} */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Leaves out the middle of a long name, since names that share a stem differ at the end.
 * @type {(name: string, most: number) => string}
 */
export function shortened(name, most) {
  const letters = [...name];
  if (letters.length <= most) return name;
  const tail = Math.floor(most / 2);
  return `${letters.slice(0, most - tail - 1).join("")}…${letters.slice(-tail).join("")}`;
}

/** @type {(nanoseconds: number | null) => string} */
export function duration(nanoseconds) {
  if (nanoseconds === null) return "–";
  const rounded = Number(nanoseconds.toPrecision(3));
  const power = [1e3, 1e6, 1e9].filter((unit) => rounded >= unit).length;
  const value = rounded / 1000 ** power;
  const decimals = power === 0 ? 0 : [10, 100].filter((limit) => value < limit).length;
  return `${figure(value, decimals)}\u00a0${["ns", "µs", "ms", "s"][power]}`;
}

/**
 * A sentence for charts that only the leading players get.
 * @type {(shown: number, total: number) => string}
 */
export function leadersOnly(shown, total) {
  return shown < total ? ` These are the first ${figure(shown)} of ${counted(total, "player")}.` : "";
}

/**
 * A sentence for a list that is cut short, and nothing for a whole one.
 * @type {(shown: number, total: number, noun: string) => string}
 */
export function shortfall(shown, total, noun) {
  return shown < total ? ` The page has room for the first ${figure(shown)} of ${counted(total, noun)}.` : "";
}
