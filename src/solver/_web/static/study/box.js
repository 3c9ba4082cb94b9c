// The position as text. What is typed there stays, even over a reload, until it is loaded or dropped.

import { address } from "../address.js";
import { attempt, button, primary, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { copyButton } from "../files.js";
import { recall, remember } from "../memory.js";

export class PositionBox {
  #position = "";
  #draft = recall("pasted", "");
  #problem = problemLine();
  #drop = button("Drop my text", () => this.#setDraft(""), { class: "quiet" });
  #text = h("textarea", {
    rows: 3,
    spellcheck: "false",
    autocapitalize: "none",
    "aria-label": "Position text",
    oninput: () => this.#typed(),
    onkeydown: (event) => this.#key(event),
  });

  /** `onLoad` is given a position or a record. */
  constructor(onLoad) {
    this.onLoad = onLoad;
    const link = () => new URL(address("study", this.#position), location.href).href;
    this.element = h(
      "section.panel.position",
      { "aria-label": "Position" },
      h("small", "The position as text. Paste another here, or a whole record."),
      this.#text,
      this.#problem,
      h(
        "div.row.small",
        primary("Load", () => this.#load()),
        copyButton("Copy", () => this.#position),
        copyButton("Copy link", link),
        this.#drop,
      ),
    );
  }

  show(position) {
    this.#position = position;
    this.#drop.hidden = !this.#draft;
    const text = this.#draft || position;
    if (this.#text.value !== text) this.#text.value = text;
  }

  /** Shows a bad link's position for editing, unless that would replace what was typed. */
  refuse(text, why) {
    if (!recall("pasted")) this.#draft = text;
    this.show(this.#position);
    fill(this.#problem, why);
  }

  #typed() {
    this.#draft = this.#text.value === this.#position ? "" : this.#text.value;
    this.#drop.hidden = !this.#draft;
    remember("pasted", this.#draft || null);
  }

  #setDraft(draft) {
    this.#draft = draft;
    remember("pasted", draft || null);
    fill(this.#problem);
    this.show(this.#position);
  }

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
