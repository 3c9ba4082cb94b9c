// Buttons, fields, dialogs and messages that every mode uses.

import { isCancelled, NoAnswer, Refusal, whenReconnected } from "./api.js";
import { fill, h } from "./dom.js";

/**
 * Runs an action, and shows its failure in `problem`, or else at the top of the page.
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
    const shown = problem ? fill(problem, error.message).firstChild : warn(error.message);
    if (error instanceof NoAnswer) whenReconnected().then(() => shown?.remove());
  }
}

/** Shows a message at the top of the page. Without one, it removes the last. */
export function warn(message = "") {
  const close = button("Close", () => warn());
  const box = message ? h("div", h("span", message), close) : null;
  fill(pageElement("#alert"), box);
  return box;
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
 * Asks before an action that cannot be taken back.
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
