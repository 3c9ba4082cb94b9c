// Buttons, fields, dialogs and messages that every mode uses.

import { isCancelled, NoAnswer, Refusal, whenReconnected } from "./api.js";
import { fill, h } from "./dom.js";
import { closestTarget, stepsForKey } from "./presses.js";

/** @type {Set<ChildNode>} */
const shownProblems = new Set();

// A message about one action goes when the user begins another. These listeners run before any
// control's own, but after presses.js has dropped the second half of a double click.
for (const type of ["click", "change", "drop", "keydown"]) {
  document.addEventListener(type, (event) => beginsAction(event) && dismissProblems(), {
    capture: true,
  });
}

/** @param {Event} event */
function beginsAction(event) {
  if (event instanceof KeyboardEvent) return event.key === "Enter" || stepsForKey(event) !== 0;
  if (event.type === "click") return Boolean(closestTarget(event, "button, a"));
  // A text field reports its change as it loses the focus, perhaps in the middle of a click.
  return !closestTarget(event, "textarea, input:not([type])") || event.type === "drop";
}

/** Removes every message about an earlier failure. */
export function dismissProblems() {
  for (const problem of shownProblems) problem.remove();
  shownProblems.clear();
}

/**
 * Shows a message in a problem line until the user's next action.
 * @param {HTMLElement} line
 * @param {Content} message
 */
export function showProblem(line, message) {
  const shown = fill(line, message).firstChild;
  if (shown) shownProblems.add(shown);
  return shown;
}

/**
 * Runs an action, and shows its failure in `problem`, or else at the top of the page or dialog.
 * @template Result
 * @param {() => Result} action
 * @param {HTMLElement | null} [problem]
 */
export async function attempt(action, problem = null) {
  if (problem) fill(problem);
  try {
    return await action();
  } catch (thrown) {
    const error = /** @type {Error} */ (thrown);
    if (isCancelled(error)) return;
    const expected = [Error, Refusal, NoAnswer].some((type) => error.constructor === type);
    if (!expected) reportError(error);
    const shown = problem ? showProblem(problem, error.message) : warnInFront(error.message);
    if (error instanceof NoAnswer) whenReconnected().then(() => shown?.remove());
  }
}

/** Shows a message at the top of the page. Without one, it removes the last. */
export function warn(message = "") {
  const close = button("Close", () => warn());
  return showProblem(pageElement("#alert"), message && h("div", h("span", message), close));
}

/**
 * An open dialog covers the top of the page, so it shows the message itself.
 * @param {string} message
 */
function warnInFront(message) {
  const heading = [...document.querySelectorAll("dialog[open] > .stack > :first-child")].at(-1);
  if (!heading) return warn(message);
  const line = fill(problemLine(), message);
  heading.after(line);
  shownProblems.add(line);
  line.scrollIntoView({ block: "nearest" });
  return line;
}

/**
 * Calls `refresh` whenever the user comes back from another tab or program, which may have changed
 * the saved games. That ends once the element has left the page.
 * @param {HTMLElement} element
 * @param {() => unknown} refresh
 */
export function refreshOnReturn(element, refresh) {
  const listening = new AbortController();
  let busy = false; // one return may bring both events
  const onReturn = async () => {
    if (!element.isConnected) return listening.abort();
    if (busy || document.hidden) return;
    busy = true;
    await attempt(refresh);
    busy = false;
  };
  for (const type of ["focus", "visibilitychange"]) addEventListener(type, onReturn, listening);
}

/**
 * Lets the arrow keys, Home and End step through the moves that an element shows.
 * @param {HTMLElement} element
 * @param {(steps: number) => unknown} onStep
 * @param {AbortSignal} signal
 */
export function stepWithKeys(element, onStep, signal) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const steps = stepsForKey(event);
    if (!steps || !element.isConnected || document.querySelector("dialog")) return;
    event.preventDefault();
    attempt(() => onStep(steps));
  };
  addEventListener("keydown", onKey, { signal });
}

/**
 * One of the elements that index.html holds.
 * @param {string} selector
 */
export const pageElement = (selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * A warning from the engine, in which backticks mark things to type.
 * @param {string} text
 */
export const note = (text) =>
  h(
    "p.note",
    text.split("`").map((part, index) => (index % 2 ? h("code", part) : part)),
  );

export const problemLine = () => h("p.problem", { role: "alert" });

/**
 * A button that ignores presses until the promise that its action returns is settled.
 * @param {Content} label
 * @param {(event: MouseEvent) => unknown} action
 * @param {Attributes} [attributes]
 * @returns {HTMLButtonElement}
 */
export function button(label, action, attributes = {}) {
  const key = typeof label === "string" && label;
  let busy = false;
  /** @param {MouseEvent} event */
  const onclick = async (event) => {
    if (busy || element.ariaDisabled === "true") return;
    busy = true;
    await attempt(() => action(event));
    busy = false;
  };
  const defaults = { type: "button", "data-key": key, onclick };
  const element = h("button.button", { ...defaults, ...attributes }, label);
  return element;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus.
 * @template {HTMLElement} Control
 * @param {Control} control
 * @param {boolean} enabled
 */
export function enable(control, enabled) {
  control.ariaDisabled = enabled ? null : "true";
  return control;
}

/**
 * @param {boolean} enabled
 * @param {string} label
 * @param {() => unknown} action
 */
export const buttonIf = (enabled, label, action) => enable(button(label, action), enabled);

/**
 * @param {Content} label
 * @param {(event: MouseEvent) => unknown} action
 */
export const primary = (label, action) => button(label, action, { class: "primary" });

/**
 * @param {string} label
 * @param {string} href
 */
export const link = (label, href) => h("a.button", { href, "data-key": label }, label);

/**
 * @param {Content} label
 * @param {Content} control
 */
export const field = (label, control) => h("label.field", h("span", label), control);

/**
 * @template Value
 * @param {(readonly [value: Value, label: Content])[]} choices
 * @param {Value} current
 * @param {(value: Value) => unknown} onChange
 * @param {Attributes} [attributes]
 * @returns {HTMLSelectElement}
 */
export function select(choices, current, onChange, attributes = {}) {
  const onchange = () => attempt(() => onChange(choices[element.selectedIndex][0]));
  const options = choices.map(([value, label]) =>
    h("option", { selected: value === current }, label),
  );
  /** @type {HTMLSelectElement} */
  const element = h("select", { onchange, ...attributes }, options);
  return element;
}

/**
 * @template Value
 * @param {string} legend
 * @param {(readonly [value: Value, label: Content])[]} choices
 * @param {Value} current
 * @param {(value: Value) => unknown} onChange
 */
export function radios(legend, choices, current, onChange) {
  const options = choices.map(([value, label]) =>
    h(
      "label.button",
      h("input", {
        type: "radio",
        name: legend,
        checked: value === current,
        "data-key": `${legend} ${value}`,
        onchange: () => onChange(value),
      }),
      label,
    ),
  );
  return h("fieldset", h("legend", legend), h("div.options", options));
}

/**
 * Opens a modal dialog.
 * @param {string} title
 * @param {(close: () => void) => Content} content
 * @returns {HTMLDialogElement}
 */
export function dialog(title, content, dismiss = "Cancel") {
  const element = h("dialog", { "aria-label": title });
  element.addEventListener("close", () => element.remove());
  const close = () => element.close();
  const head = h("div.row.spread", h("h2", title), button(dismiss, close));
  pageElement("main").append(fill(element, h("div.stack", head, content(close))));
  element.showModal();
  return element;
}

/**
 * Asks before an action that deletes or ends something.
 * @param {string} question
 * @param {string} consequence
 * @param {string} label of the button that goes ahead
 * @param {() => unknown} action
 */
export function confirmed(question, consequence, label, action) {
  dialog(question, (close) => {
    const proceed = () => {
      close();
      return action();
    };
    return [h("p", consequence), h("div.row", primary(label, proceed))];
  });
}
