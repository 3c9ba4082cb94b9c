// A text box with the position. What the user types there is a draft, which survives a reload
// until it is loaded or discarded.

import { address } from "../address.js";
import { ask } from "../api.js";
import { attempt, button, primary, problemLine, showProblem } from "../controls.js";
import { fill, h } from "../dom.js";
import { copyButton } from "../files.js";
import { recall, remember } from "../memory.js";

/**
 * It carries any custom set, which another device would not have.
 * @param {string} position
 */
async function linkTo(position) {
  const packed = await ask("pack_set", { position });
  const subject = packed ? `set/${packed}/${position}` : position;
  return new URL(address("study", subject), location.href).href;
}

export class PositionBox {
  #position = "";
  /** @type {string} */
  #draft = recall("pasted", "");
  #problem = problemLine();
  #discard = button("Drop my text", () => this.#setDraft(""), { class: "quiet" });
  /** @type {HTMLTextAreaElement} */
  #text = h("textarea", {
    rows: 3,
    spellcheck: "false",
    autocapitalize: "none",
    "aria-label": "Position text",
    oninput: () => this.#storeDraft(),
    onkeydown: (event) => this.#key(event),
  });

  /** @param {(text: string) => Promise<void>} onLoad is given a position, a record or a link */
  constructor(onLoad) {
    this.onLoad = onLoad;
    this.element = h(
      "section.panel.position",
      { "aria-label": "Position" },
      h("small", "The position as text. Paste another here, or a link, or a whole record."),
      this.#text,
      this.#problem,
      h(
        "div.row.small",
        primary("Load", () => this.#load()),
        copyButton("Copy", () => this.#position),
        copyButton("Copy link", () => linkTo(this.#position)),
        this.#discard,
      ),
    );
  }

  /** @param {string} position */
  show(position) {
    this.#position = position;
    this.#discard.hidden = !this.#draft;
    const text = this.#draft || position;
    if (this.#text.value !== text) this.#text.value = text;
  }

  /**
   * Shows a bad link's position for editing, unless that would replace what was typed.
   * @param {string} text
   * @param {string} why
   */
  showRefused(text, why) {
    if (!recall("pasted")) this.#draft = text;
    this.show(this.#position);
    showProblem(this.#problem, why);
  }

  #storeDraft() {
    this.#draft = this.#text.value === this.#position ? "" : this.#text.value;
    this.#discard.hidden = !this.#draft;
    remember("pasted", this.#draft || null);
  }

  /** @param {string} draft */
  #setDraft(draft) {
    this.#draft = draft;
    remember("pasted", draft || null);
    fill(this.#problem);
    this.show(this.#position);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) this.#load();
  }

  #load() {
    return attempt(async () => {
      const text = this.#text.value;
      if (text.trim() !== this.#position) await this.onLoad(text);
      if (this.#text.value === text) this.#setDraft("");
    }, this.#problem);
  }
}
