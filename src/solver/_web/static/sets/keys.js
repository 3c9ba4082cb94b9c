// The rows of keys by which a card is entered, each sized for a thumb.

import { button } from "../controls.js";
import { h, times } from "../dom.js";

const NUMBER_KEYS = 6; // with the key for higher numbers, they fill a row on a phone

/** @typedef {{ name: string, label: Content, words?: string }} Key */

/**
 * @param {string} legend
 * @param {Content} keys
 */
const keyRow = (legend, keys) => h("fieldset", h("legend", legend), h("div.set-keys", keys));

/**
 * @param {string} legend of its row
 * @param {Key} key
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
function keyButton(legend, { name, label, words = name }, action, attributes = {}) {
  const naming = { "data-key": `${legend} ${name}`, "aria-label": `${legend}: ${words}` };
  return button(label, action, { ...naming, ...attributes });
}

/**
 * Each tap adds one to a count, which starts again from 0 after `most`.
 * @param {string} legend
 * @param {Key[]} keys
 * @param {Record<string, number>} counts edited in place
 * @param {{ redraw: () => void, most: number, previous?: Record<string, number> }} options
 *   `previous` are the last card's counts, which one more key repeats
 */
export function countKeys(legend, keys, counts, { redraw, most, previous }) {
  /** @param {Record<string, number>} values */
  const assign = (values) => {
    Object.assign(counts, values);
    redraw();
  };
  const adders = keys.map(({ name, label }) => {
    const count = counts[name];
    const key = { name, label: [count > 0 && count, label], words: `add ${name} to ${count}` };
    const add = () => assign({ [name]: (count + 1) % (most + 1) });
    return keyButton(legend, key, add, { class: count > 0 && "counted" });
  });
  const clear = () => assign(Object.fromEntries(keys.map(({ name }) => [name, 0])));
  const same = { name: "same", label: "Same", words: "same as the last card" };
  return keyRow(`${legend} (tap once for each)`, [
    adders,
    keyButton(legend, { name: "clear", label: "Clear" }, clear),
    previous && keyButton(legend, same, () => assign(previous)),
  ]);
}

/**
 * Any number of the keys can be on. One more turns them all on or off.
 * @param {string} legend
 * @param {Key[]} keys
 * @param {readonly string[]} chosen
 * @param {(chosen: any[]) => void} onChange gets the names in the order of the keys
 */
export function toggleKeys(legend, keys, chosen, onChange) {
  const names = keys.map(({ name }) => name);
  const toggles = keys.map((key) => {
    const toggled = names.filter((name) => chosen.includes(name) !== (name === key.name));
    return keyButton(legend, key, () => onChange(toggled), pressed(chosen.includes(key.name)));
  });
  const hasAll = chosen.length === keys.length;
  const toggleAll = () => onChange(hasAll ? [] : names);
  const any = keyButton(legend, { name: "any", label: "Any" }, toggleAll, pressed(hasAll));
  return keyRow(legend, [toggles, any]);
}

/**
 * One of the keys is on.
 * @param {string} legend
 * @param {Key[]} keys
 * @param {string} chosen
 * @param {(name: any) => void} onChange
 */
export const choiceKeys = (legend, keys, chosen, onChange) =>
  keyRow(
    legend,
    keys.map((key) =>
      keyButton(legend, key, () => onChange(key.name), pressed(key.name === chosen)),
    ),
  );

/**
 * A key for each small number, and one that counts on from there.
 * @param {string} legend
 * @param {number} value
 * @param {[least: number, most: number]} range
 * @param {(value: number) => void} onChange
 */
export function numberKeys(legend, value, [least, most], onChange) {
  const firstHigh = least + NUMBER_KEYS;
  const small = times(NUMBER_KEYS, (index) => {
    const number = least + index;
    const key = { name: String(number), label: number };
    return keyButton(legend, key, () => onChange(number), pressed(number === value));
  });
  const isHigh = value >= firstHigh;
  const next = Math.min(isHigh ? value + 1 : firstHigh, most);
  const more = { name: "more", label: `${isHigh ? value : firstHigh}+`, words: `raise to ${next}` };
  return keyRow(legend, [small, keyButton(legend, more, () => onChange(next), pressed(isHigh))]);
}

/** @param {boolean} isOn */
const pressed = (isOn) => ({ "aria-pressed": String(isOn) });

/**
 * A field for a short text.
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => unknown} onInput
 * @param {Attributes} [attributes]
 */
export function textInput(label, value, onInput, attributes = {}) {
  const plain = { autocapitalize: "none", autocomplete: "off", spellcheck: "false" };
  const naming = { "aria-label": label, "data-key": label };
  const input = h("input.text.set-text", { ...plain, ...naming, value, ...attributes });
  input.addEventListener("input", () => onInput(input.value));
  return input;
}

/**
 * Counts in the notation of a set's file, such as "2r1b".
 * @param {Record<string, number>} counts
 * @param {(name: string) => string} letterOf
 */
export const spellCounts = (counts, letterOf) =>
  Object.entries(counts)
    .map(([name, count]) => (count ? count + letterOf(name) : ""))
    .join("");
