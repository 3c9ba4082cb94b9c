// Makes a double click, a double tap or a held key act once.
//
// A repeat counts only on the same control, and only if the first press changed nothing on the
// server. So two gems are still taken by clicking a pile twice.

const DOUBLE_CLICK = 500; // milliseconds
const DOUBLE_TAP = 250;
const NEAR = 10; // pixels

let last = { control: null, changed: false, time: -Infinity, x: 0, y: 0 };
let touched = false;

export function noteChange() {
  last.changed = true;
}

export function guardPresses() {
  const early = { capture: true };
  const pointed = ({ pointerType }) => {
    touched = pointerType === "touch";
  };
  addEventListener("pointerdown", pointed, early);
  addEventListener("click", clicked, early);
  addEventListener("keydown", held, early);
}

function clicked(event) {
  const element = event.target.closest("button, a, label");
  if (!event.isTrusted || !element) return;
  // By name, since a control is often drawn anew between the two clicks.
  const control = element.dataset.key ?? element.ariaLabel ?? element.textContent;
  if (isRepeat(event) && (last.changed || control !== last.control)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    last = { control, changed: false, time: event.timeStamp, x: event.x, y: event.y };
  }
}

function isRepeat({ detail, timeStamp, x, y }) {
  const since = timeStamp - last.time;
  if (detail > 1) return detail === 2 || since < DOUBLE_CLICK;
  // Not every browser counts taps.
  return touched && detail === 1 && since < DOUBLE_TAP && Math.hypot(x - last.x, y - last.y) < NEAR;
}

function held(event) {
  if (event.repeat && event.key === "Enter" && event.target.closest("button, a")) {
    event.preventDefault();
  }
}
