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
  });
  return FORMATS[decimals].format(value).replace("-", "−");
}

/** @type {(value: number | null, decimals: number) => string} */
export function signed(value, decimals) {
  return (value !== null && value > 0 ? "+" : "") + figure(value, decimals);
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
