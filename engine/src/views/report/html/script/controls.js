// The controls of a replay: buttons, a slider and keys.

import { button, html, svg } from "./dom.js";
import { amendAddress } from "./place.js";
import { figure } from "./words.js";

/**
 * A frame that is worth a look.
 * @typedef {object} Mark
 * @property {number} frame
 * @property {string} kind The style sheet gives each kind its look, as `.mark.KIND`.
 * @property {string} label What happens there.
 */

/**
 * A kind of frame to leap to. Its key goes to the next one, and with Shift to the one before.
 * @typedef {object} Leap
 * @property {string} key
 * @property {string} name
 * @property {number[]} frames In order.
 */

/**
 * @typedef {object} Timeline
 * @property {number} first The frame to open at.
 * @property {number} last
 * @property {Mark[]} marks
 * @property {Leap[]} leaps
 * @property {(frame: number, playing: boolean) => void} show
 */

const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10 2l1.5 1.5L7 8l4.5 4.5L10 14 4 8z",
  play: "M4.5 2v12l9-6z",
  pause: "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
  forward: "M6 2L4.5 3.5 9 8l-4.5 4.5L6 14l6-6z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};

/** A short game plays at this many frames a second, and a long one faster, so as to end within the seconds below. */
const FRAMES_PER_SECOND = 4;
const LONGEST_SECONDS = 40;
const STEPS_WITH_SHIFT = 10;

/** @type {(path: string) => SVGElement} */
const icon = (path) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: path }));

/**
 * A button that stands over its frame on the slider.
 * @type {(mark: Mark, last: number, stopAt: (frame: number) => void) => HTMLElement}
 */
function markButton({ frame, kind, label }, last, stopAt) {
  const title = `Move ${figure(frame)}: ${label}`;
  return button(null, () => stopAt(frame), {
    class: `mark ${kind}`,
    "--at": frame / (last || 1),
    title,
    "aria-label": title,
  });
}

/**
 * Calls `show` with each frame that is asked for, from 0 to `last`, until `signal` says that the view is gone.
 * @type {(timeline: Timeline, signal: AbortSignal) => HTMLElement[]}
 */
export function replayControls({ first, last, marks, leaps, show }, signal) {
  let frame = Math.min(first, last);
  let timer = 0;
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Move" });
  const counter = html("span", { class: "counter", "--letters": 2 * figure(last).length + 2 });
  const toggle = button("", playOrPause, { class: "primary" });

  function update() {
    slider.value = `${frame}`;
    counter.textContent = `${figure(frame)} / ${figure(last)}`;
    show(frame, timer !== 0);
  }

  /** @param {number} wanted */
  function moveTo(wanted) {
    frame = Math.max(0, Math.min(wanted, last));
    update();
    amendAddress({ move: frame });
  }

  /** @param {number} running The timer of the playback, or 0 for none. */
  function setTimer(running) {
    clearInterval(timer);
    timer = running;
    toggle.replaceChildren(icon(running ? ICONS.pause : ICONS.play));
    toggle.title = toggle.ariaLabel = running ? "Pause" : "Play";
  }

  /** @param {number} wanted */
  function stopAt(wanted) {
    setTimer(0);
    moveTo(wanted);
  }

  function playOrPause() {
    if (timer) return stopAt(frame);
    const rate = Math.max(FRAMES_PER_SECOND, last / LONGEST_SECONDS);
    const stride = Math.ceil(rate / 20);
    const advance = () => (frame + stride >= last ? stopAt(last) : moveTo(frame + stride));
    setTimer(setInterval(advance, (1000 * stride) / rate));
    moveTo(frame === last ? 0 : frame);
  }

  /** @type {(leap: Leap, backwards: boolean) => number} */
  const frameAfterLeap = ({ frames }, backwards) =>
    (backwards ? frames.filter((other) => other < frame).at(-1) : frames.find((other) => other > frame)) ?? frame;

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target, shiftKey } = event;
    const within = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (isShortcut) return;
    const step = shiftKey ? STEPS_WITH_SHIFT : 1;
    const wanted = { ArrowLeft: frame - step, ArrowRight: frame + step, Home: 0, End: last }[key];
    const leap = leaps.find((leap) => leap.key === key.toLowerCase() && !within("select, [type=search]"));
    if (wanted !== undefined) stopAt(wanted);
    else if (leap) stopAt(frameAfterLeap(leap, shiftKey));
    else if (key === " " && !within("button, select, summary, [type=checkbox]")) playOrPause();
    else return;
    event.preventDefault();
  }

  /** @type {(label: string, path: string, wanted: () => number) => HTMLElement} */
  const jump = (label, path, wanted) =>
    button(icon(path), () => stopAt(wanted()), { "aria-label": label, title: label });
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  document.addEventListener("keydown", onKey, { signal });
  signal.addEventListener("abort", () => setTimer(0));
  setTimer(0);
  update();
  const buttons = [
    jump("Start", ICONS.start, () => 0),
    jump("Back", ICONS.back, () => frame - 1),
    toggle,
    jump("Forward", ICONS.forward, () => frame + 1),
    jump("End", ICONS.end, () => last),
  ];
  // Past the last of a kind, a button starts over, since a touch screen has no Shift.
  const leapButton = (/** @type {Leap} */ leap) =>
    button(`Next ${leap.name}`, () => stopAt(leap.frames.find((other) => other > frame) ?? leap.frames[0]));
  const leapButtons = leaps.filter(({ frames }) => frames.length > 0 && frames.length <= last).map(leapButton);
  const track = html("div", { class: "track" }, slider, ...marks.map((mark) => markButton(mark, last, stopAt)));
  return [
    html("div", { class: "transport" }, html("div", { class: "buttons" }, ...buttons), track, counter),
    html("div", { class: "leaps" }, ...leapButtons),
  ];
}
