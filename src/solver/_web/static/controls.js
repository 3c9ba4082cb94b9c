// Buttons, fields and messages that every mode uses.

import { Refusal, Silence, whenBack } from "./api.js";
import { fill, h } from "./dom.js";

/** Runs an action, and shows its failure in `problem`, or at the top of the page. */
export async function attempt(action, problem = null) {
  if (problem) fill(problem);
  try {
    return await action();
  } catch (error) {
    if (error.name === "AbortError") return; // a newer request replaced it
    if (![Error, Refusal, Silence].includes(error.constructor)) reportError(error);
    const shown = problem ? fill(problem, error.message).firstChild : warn(error.message);
    if (error instanceof Silence) whenBack().then(() => shown.remove());
  }
}

/** Shows a message at the top of the page, or takes the last one away. */
export function warn(message = "") {
  const box =
    message &&
    h(
      "div",
      h("span", message),
      button("Close", () => warn()),
    );
  fill(document.getElementById("alert"), box);
  return box;
}

/** A warning from the engine, in which backticks mark things to type. */
export const note = (text) =>
  h(
    "p.note",
    text.split("`").map((part, at) => (at % 2 ? h("code", part) : part)),
  );

export const problemLine = () => h("p.problem", { role: "alert" });

/** It takes no press until the promise that its action returns is settled. */
export function button(label, action, attributes = {}) {
  const key = typeof label === "string" && label;
  let busy = false;
  const onclick = async (event) => {
    if (busy || event.currentTarget.ariaDisabled === "true") return;
    busy = true;
    await attempt(() => action(event));
    busy = false;
  };
  return h("button.button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. */
export function enable(control, enabled) {
  control.ariaDisabled = enabled ? null : "true";
  return control;
}

export const primary = (label, action) => button(label, action, { class: "primary" });

export const link = (label, href) => h("a.button", { href, "data-key": label }, label);

export const field = (label, control) => h("label.field", h("span", label), control);

/** `choices` are [value, label] pairs, here and in radios. */
export function select(choices, current, onChange, attributes = {}) {
  const onchange = ({ target }) => attempt(() => onChange(choices[target.selectedIndex][0]));
  const options = choices.map(([value, label]) =>
    h("option", { selected: value === current }, label),
  );
  return h("select", { onchange, ...attributes }, options);
}

export function radios(legend, choices, current, onChange) {
  const key = ([value, label]) =>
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
    );
  return h("fieldset", h("legend", legend), h("div.options", choices.map(key)));
}

/** Opens a modal dialog. `content` is given the function that closes it. */
export function dialog(title, content, dismiss = "Cancel") {
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() });
  const close = () => element.close();
  const head = h("div.row.spread", h("h2", title), button(dismiss, close));
  document.querySelector("main").append(fill(element, h("div.stack", head, content(close))));
  element.showModal();
  return element;
}

/** Asks before something that cannot be taken back. */
export function confirmed(question, consequence, yes, action) {
  dialog(question, (close) => {
    const go = () => {
      close();
      return action();
    };
    return [h("p", consequence), h("div.row", primary(yes, go))];
  });
}
