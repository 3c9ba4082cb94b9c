// A text field that saves itself. Until the server has what was typed, the browser keeps it.

import { NoAnswer, whenReconnected } from "../api.js";
import { attempt } from "../controls.js";
import { recall, remember } from "../memory.js";

const PAUSE = 700; // milliseconds without a key

export class TypedField {
  #key = null;
  #saved = "";
  #timer = 0;
  #saving = Promise.resolve();

  /** `save` sends a text, and resolves to the field's key, which a first save changes. */
  constructor(element, save) {
    this.element = element;
    this.save = save;
    element.addEventListener("input", () => this.#keep());
  }

  /** `key` names what the field now stands for, and `saved` is the server's text for it. */
  show(key, saved) {
    const own = key === this.#key && { text: this.element.value, base: this.#saved };
    const { text, base } = own || recall(`typed ${key}`, { text: saved, base: saved });
    this.#key = key;
    this.#saved = saved;
    const shown = merged(base, saved, text);
    if (shown !== this.element.value) this.element.value = shown;
    this.#keep();
  }

  /** Saves now, and throws if that fails. */
  flush() {
    this.#saving = this.#saving.catch(() => {}).then(() => this.#send());
    return this.#saving;
  }

  async #send() {
    const [key, text] = [this.#key, this.element.value];
    clearTimeout(this.#timer);
    if (same(text, this.#saved)) return;
    const newKey = await this.save(text);
    remember(`typed ${key}`, null);
    if (key !== this.#key) return;
    this.#key = newKey;
    this.#saved = text;
    this.#keep();
  }

  #keep() {
    const draft = { text: this.element.value, base: this.#saved };
    const unsaved = !same(draft.text, draft.base);
    remember(`typed ${this.#key}`, unsaved ? draft : null);
    clearTimeout(this.#timer);
    if (unsaved) this.#timer = setTimeout(() => attempt(() => this.#saveByItself()), PAUSE);
  }

  async #saveByItself() {
    try {
      await this.flush();
    } catch (error) {
      if (error instanceof NoAnswer) whenReconnected().then(() => this.#keep());
      throw error;
    }
  }
}

const same = (one, other) => one.trim() === other.trim();

/** A text that was changed both here and elsewhere keeps both. */
function merged(base, theirs, ours) {
  if (same(ours, theirs)) return ours;
  if (same(ours, base)) return theirs;
  return same(theirs, base) || ours.includes(theirs) ? ours : `${theirs} \n${ours}`;
}
