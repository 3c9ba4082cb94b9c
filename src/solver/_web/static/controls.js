// Buttons, fields and messages that every mode uses.

import { fill, h } from "./dom.js";

/** Runs an action, and shows its failure in `problem`, or at the top of the page. */
export async function attempt(action, problem) {
  if (problem) fill(problem);
  try {
    return await action();
  } catch (error) {
    if (error.name === "AbortError") return; // a newer request replaced it
    if (error.constructor !== Error) reportError(error);
    if (problem) fill(problem, error.message);
    else warn(error.message);
  }
}

export function warn(message) {
  const box =
    message &&
    h(
      "div",
      h("span", message),
      button("Close", () => warn()),
    );
  fill(document.getElementById("alert"), box);
}

/** A warning from the engine, in which backticks mark things to type. */
export const note = (text) =>
  h(
    "p.note",
    text.split("`").map((part, at) => (at % 2 ? h("code", part) : part)),
  );

export const problemLine = () => h("p.problem", { role: "alert" });

export function button(label, action, attributes = {}) {
  const key = typeof label === "string" && label;
  const onclick = (event) => attempt(() => action(event));
  return h("button.button", { type: "button", "data-key": key, onclick, ...attributes }, label);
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
  return keys("radio", legend, choices, [current], onChange);
}

/** `onChange` is told the value that was ticked or cleared. */
export function ticks(legend, values, ticked, onChange) {
  return keys(
    "checkbox",
    legend,
    values.map((value) => [value, value]),
    ticked,
    onChange,
  );
}

function keys(type, legend, choices, chosen, onChange) {
  const key = ([value, label]) =>
    h(
      "label.button",
      h("input", {
        type,
        name: legend,
        checked: chosen.includes(value),
        "data-key": `${legend} ${value}`,
        onchange: () => onChange(value),
      }),
      label,
    );
  return h("fieldset", h("legend", legend), h("div.options", choices.map(key)));
}

export function copyButton(label, text) {
  const element = button(label, async () => {
    await navigator.clipboard.writeText(text());
    fill(element, "Copied");
    setTimeout(() => fill(element, label), 1200);
  });
  return element;
}

/** Opens a modal dialog. `content` is given the function that closes it. */
export function dialog(title, content) {
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() });
  const close = () => element.close();
  const head = h("div.row.spread", h("h2", title), button("Cancel", close));
  document.querySelector("main").append(fill(element, h("div.stack", head, content(close))));
  element.showModal();
  return element;
}
