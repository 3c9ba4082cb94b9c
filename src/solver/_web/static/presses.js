// Makes a double click, a double tap or a held key act once, and reads the keys that step.
//
// The second click counts only on the same control, and only if the first did not call
// noteChange(). So two gems can still be taken by clicking a pile twice.

const DOUBLE_CLICK_MILLISECONDS = 500;
const DOUBLE_TAP_MILLISECONDS = 250;
const DOUBLE_TAP_PIXELS = 10;

const FOCUS_KEYS = ["Tab", "Enter", " "];
const STEPS_BY_KEY = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
  ["Home", -Infinity],
  ["End", Infinity],
]);

let lastClick = { control: "", changed: false, time: -Infinity, x: 0, y: 0 };
let usingTouch = false;
let usingPointer = false;

/** Records that the last click has changed what a second click would mean. */
export function noteChange() {
  lastClick.changed = true;
}

export function guardPresses() {
  const beforeOthers = { capture: true };
  addEventListener("pointerdown", notePointerType, beforeOthers);
  addEventListener("click", dropRepeatedClick, beforeOthers);
  addEventListener("keydown", dropRepeatedEnter, beforeOthers);
  addEventListener("keydown", noteFocusKey, beforeOthers);
}

/** False if the focus is only where a click or a tap has left it. */
export const isUsingKeyboard = () => !usingPointer;

/**
 * How many moves forward a key asks to step. It is 0 for a key that has another use.
 * @param {KeyboardEvent} event
 */
export function stepsForKey(event) {
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const inField = closestTarget(event, "input, textarea, select");
  return event.defaultPrevented || modified || inField ? 0 : (STEPS_BY_KEY.get(event.key) ?? 0);
}

/**
 * The event's target or its nearest ancestor that matches a selector.
 * @param {Event} event
 * @param {string} selector
 */
export const closestTarget = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/** @param {PointerEvent} event */
function notePointerType({ pointerType }) {
  usingTouch = pointerType === "touch";
  usingPointer = true;
}

/** @param {KeyboardEvent} event */
function noteFocusKey({ key }) {
  if (FOCUS_KEYS.includes(key)) usingPointer = false;
}

/** @param {MouseEvent} event */
function dropRepeatedClick(event) {
  const element = closestTarget(event, "button, a, label");
  if (!event.isTrusted || !element) return;
  // Compared by name, since a control is often redrawn between the two clicks.
  const control = element.getAttribute("data-key") ?? element.ariaLabel ?? element.textContent;
  if (isRepeat(event) && (lastClick.changed || control !== lastClick.control)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = { control, changed: false, time: event.timeStamp, x: event.x, y: event.y };
  }
}

/** @param {MouseEvent} event */
function isRepeat({ detail: clickCount, timeStamp, x, y }) {
  const elapsed = timeStamp - lastClick.time;
  if (clickCount > 1) return clickCount === 2 || elapsed < DOUBLE_CLICK_MILLISECONDS;
  // Some browsers give every tap a count of 1.
  const near = Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_TAP_PIXELS;
  return usingTouch && clickCount === 1 && elapsed < DOUBLE_TAP_MILLISECONDS && near;
}

/** @param {KeyboardEvent} event */
function dropRepeatedEnter(event) {
  if (event.repeat && event.key === "Enter" && closestTarget(event, "button, a")) {
    event.preventDefault();
  }
}
