// Drawing the page again while it is being read, so that only the figures seem to change.

let isPressing = false;
addEventListener("pointerdown", () => (isPressing = true));
for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => (isPressing = false));

/** Whether the reader is in the middle of something that would not outlast a redraw. */
export function isReaderBusy() {
  const hasSelectedText =
    getSelection()?.isCollapsed === false && !(document.activeElement instanceof HTMLInputElement);
  return isPressing || hasSelectedText || document.activeElement instanceof HTMLSelectElement;
}

const cards = () => [...document.querySelectorAll("main .card")];

/** @type {(card: Element | null) => string | undefined} */
const titleOf = (card) => card?.querySelector("h2")?.lastChild?.textContent?.replace(/^\d+/, "");

/**
 * Elements with the same mark in two drawings of a view stand for the same thing.
 * @type {(element: Element) => string}
 */
function markOf(element) {
  const label = element.getAttribute("href") ?? element.ariaLabel ?? element.textContent;
  return [titleOf(element.closest(".card")), element.tagName, label].join("\n");
}

/**
 * Runs `redraw`, and then gives back the focus, the caret, and the place in the window of the card being read.
 * @type {(redraw: () => void) => void}
 */
export function keepingPlace(redraw) {
  const focused = document.activeElement ?? document.body;
  const focusMark = focused.matches("a, button, input, [tabindex='0']") ? markOf(focused) : null;
  const caret = focused instanceof HTMLInputElement ? [focused.selectionStart, focused.selectionEnd] : [];
  const card = cards().find((card) => card.getBoundingClientRect().bottom > 0);
  const top = card?.getBoundingClientRect().top ?? 0;
  const scroll = scrollY;

  redraw();

  const sameCard = card && cards().find((other) => titleOf(other) === titleOf(card));
  const cardShift = sameCard ? sameCard.getBoundingClientRect().top - top : 0;
  scrollTo(0, sameCard && scroll > 0 ? scrollY + cardShift : scroll);
  if (focusMark === null || focused === document.activeElement) return;
  const same = [...document.querySelectorAll(focused.tagName)].find((other) => markOf(other) === focusMark);
  if (same instanceof HTMLElement || same instanceof SVGElement) same.focus({ preventScroll: true });
  if (same instanceof HTMLInputElement && caret[0] !== null) same.setSelectionRange(caret[0], caret[1]);
}
