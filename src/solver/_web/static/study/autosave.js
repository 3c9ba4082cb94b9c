// A text field that saves itself. Until the server has what was typed, the browser stores it.

import { NoAnswer, whenReconnected } from "../api.js";
import { attempt } from "../controls.js";
import { recall, remember } from "../memory.js";

const IDLE_MILLISECONDS = 700; // without a key press, before the text is saved

export class AutosavingField {
  #key = ""; // names what the field now edits, such as the comment of one move
  #savedText = "";
  #timer = 0;
  #saving = Promise.resolve();

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} element
   * @param {(text: string) => Promise<string>} save gives the key, which a first save changes
   */
  constructor(element, save) {
    this.element = element;
    this.save = save;
    element.addEventListener("input", () => this.#storeDraft());
  }

  /**
   * Shows the server's text, merged with any unsaved draft for the same key.
   * @param {string} key
   * @param {string} savedText
   */
  show(key, savedText) {
    /** @type {{ text: string, base: string }} */
    const draft =
      key === this.#key
        ? { text: this.element.value, base: this.#savedText }
        : recall(`typed ${key}`, { text: savedText, base: savedText });
    this.#key = key;
    this.#savedText = savedText;
    const text = merge(draft.base, savedText, draft.text);
    if (text !== this.element.value) this.element.value = text;
    this.#storeDraft();
  }

  /** Saves now, and throws if that fails. */
  flush() {
    this.#saving = this.#saving.catch(() => {}).then(() => this.#send());
    return this.#saving;
  }

  async #send() {
    const [key, text] = [this.#key, this.element.value];
    clearTimeout(this.#timer);
    if (sameText(text, this.#savedText)) return;
    const newKey = await this.save(text);
    remember(`typed ${key}`, null);
    if (key !== this.#key) return;
    this.#key = newKey;
    this.#savedText = text;
    this.#storeDraft();
  }

  /** Also restarts the timer that saves the draft. */
  #storeDraft() {
    const draft = { text: this.element.value, base: this.#savedText };
    const unsaved = !sameText(draft.text, draft.base);
    remember(`typed ${this.#key}`, unsaved ? draft : null);
    clearTimeout(this.#timer);
    if (unsaved) this.#timer = setTimeout(() => attempt(() => this.#autosave()), IDLE_MILLISECONDS);
  }

  async #autosave() {
    try {
      await this.flush();
    } catch (error) {
      if (error instanceof NoAnswer) whenReconnected().then(() => this.#storeDraft());
      throw error;
    }
  }
}

/** @type {(first: string, second: string) => boolean} */
const sameText = (first, second) => first.trim() === second.trim();

/**
 * A three-way merge. If the text was changed both here and elsewhere, both versions are kept.
 * @param {string} base
 * @param {string} theirs
 * @param {string} ours
 */
function merge(base, theirs, ours) {
  if (sameText(ours, theirs)) return ours;
  if (sameText(ours, base)) return theirs;
  return sameText(theirs, base) || ours.includes(theirs) ? ours : `${theirs} \n${ours}`;
}
