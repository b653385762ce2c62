// What charts share: a size that follows the window, axes, and values for a touch.

import { html, svg } from "./dom.js";

/**
 * A picture that is drawn again for each width, so that its text keeps its size.
 * @type {(label: string, height: number, draw: (width: number) => SVGElement[]) => HTMLElement}
 */
export function chart(label, height, draw) {
  const picture = svg("svg", { width: "100%", height, role: "group", "aria-label": label });
  const frame = html("div", { class: "chart" }, picture);
  const observer = new ResizeObserver(() => {
    if (!frame.isConnected) return observer.disconnect();
    // A printed page has another width, and the picture is only scaled for that.
    picture.setAttribute("viewBox", `0 0 ${frame.clientWidth} ${height}`);
    picture.replaceChildren(...draw(frame.clientWidth));
  });
  observer.observe(frame);
  return frame;
}

/**
 * A line that repeats the title of the shape that is touched or pointed at, since a touch shows no tooltip.
 * @type {(picture: Element) => HTMLElement}
 */
export function readout(picture) {
  const line = html("small", { class: "readout" });
  picture.addEventListener("pointerover", ({ target }) => {
    const title = target instanceof Element ? target.querySelector(":scope > title") : null;
    if (title) line.textContent = title.textContent;
  });
  return line;
}

/** @type {(low: number, high: number, start: number, end: number) => (value: number) => number} */
export function scale(low, high, start, end) {
  return (value) => start + ((value - low) / (high - low || 1)) * (end - start);
}

/**
 * About `count` round numbers, which reach from `low` to `high` or beyond.
 * @type {(low: number, high: number, count: number) => number[]}
 */
export function ticks(low, high, count) {
  const rough = (high - low || 1) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** @type {(x1: number, y1: number, x2: number, y2: number, style: string) => SVGElement} */
export function rule(x1, y1, x2, y2, style) {
  return svg("line", { x1, y1, x2, y2, class: style });
}

/** @type {(x: number, y: number, text: string, anchor: "start" | "middle" | "end", style?: string) => SVGElement} */
export function caption(x, y, text, anchor, style) {
  return svg("text", { x, y, "text-anchor": anchor, class: style }, text);
}
