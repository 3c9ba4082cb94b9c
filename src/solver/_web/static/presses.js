// Makes a double click, a double tap or a held key act once.
//
// The second click counts only on the same control, and only if the first changed nothing on the
// server. So two gems can still be taken by clicking a pile twice.

const DOUBLE_CLICK_MILLISECONDS = 500;
const DOUBLE_TAP_MILLISECONDS = 250;
const DOUBLE_TAP_PIXELS = 10;

let lastClick = { control: "", changedServer: false, time: -Infinity, x: 0, y: 0 };
let usingTouch = false;

/** Records that the last click has changed something on the server. */
export function noteChange() {
  lastClick.changedServer = true;
}

export function guardPresses() {
  const beforeOthers = { capture: true };
  addEventListener("pointerdown", notePointerType, beforeOthers);
  addEventListener("click", dropRepeatedClick, beforeOthers);
  addEventListener("keydown", dropRepeatedEnter, beforeOthers);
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
}

/** @param {MouseEvent} event */
function dropRepeatedClick(event) {
  const element = closestTarget(event, "button, a, label");
  if (!event.isTrusted || !element) return;
  // Compared by name, since a control is often redrawn between the two clicks.
  const control = element.getAttribute("data-key") ?? element.ariaLabel ?? element.textContent;
  if (isRepeat(event) && (lastClick.changedServer || control !== lastClick.control)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = { control, changedServer: false, time: event.timeStamp, x: event.x, y: event.y };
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
