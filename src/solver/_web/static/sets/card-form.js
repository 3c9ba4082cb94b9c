// The dialog in which one card is entered or corrected. The card is drawn again after each tap.

import { change } from "../api.js";
import { attempt, button, dialog, primary, problemLine } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { gameModule } from "../games/games.js";

/** @import { CardList, SetEditorModule } from "./sets.d.ts" */
/** @typedef {Record<string, unknown>} Entry a card as a set's file has it */

/**
 * @param {string} game one that takes sets
 * @returns {SetEditorModule}
 */
export const setEditorOf = (game) => /** @type {SetEditorModule} */ (gameModule(game).setEditor);

export class CardForm {
  #picture = h("div.set-preview", { "aria-hidden": "true" });
  #message = h("p.faint.set-message", { role: "status" });
  #fields = h("div.stack.set-fields");
  #problem = problemLine();
  #buttons = h("div.row");
  #list;
  #board;
  /** @type {any} */
  #piece;
  /** @type {any} */
  #previous;
  #blankText = ""; // of a new card, before anything is entered

  /**
   * Opens the dialog. `show` and `offer` fill it.
   * @param {CardList} list
   * @param {unknown} board
   */
  constructor(list, board) {
    this.#list = list;
    this.#board = board;
    const footer = h("div.stack.set-footer", this.#problem, this.#buttons);
    this.dialog = dialog(list.noun, () => [this.#picture, this.#message, this.#fields, footer]);
    this.say(list.advice ?? "");
    this.dialog.classList.add("set-form");
  }

  /**
   * @param {string} title
   * @param {unknown} piece the card to correct, or undefined for a new one
   * @param {unknown} [previous] the card before it
   */
  show(title, piece, previous) {
    this.dialog.ariaLabel = title;
    fill(/** @type {HTMLElement} */ (this.dialog.querySelector("h2")), title);
    this.#previous = structuredClone(previous);
    this.#piece = structuredClone(piece) ?? this.#list.blank(this.#board, this.#previous);
    this.#blankText = piece ? "" : JSON.stringify(this.#piece);
    this.#draw();
    this.#fields.scrollTo(0, 0);
  }

  /** @param {string} message */
  say(message) {
    fill(this.#message, message);
  }

  /** @param {Content[]} buttons */
  offer(...buttons) {
    refill(this.#buttons, buttons);
  }

  /**
   * A button that saves the card. A refusal is shown in the dialog, which keeps what was entered.
   * @param {string} label
   * @param {(entry: Entry) => Promise<unknown>} save
   */
  saveButton(label, save, { isMain = true } = {}) {
    const action = () => this.attempt(() => save(this.#entry()));
    return isMain ? primary(label, action) : button(label, action);
  }

  /** @param {() => unknown} action */
  attempt(action) {
    return attempt(action, this.#problem);
  }

  #entry() {
    if (JSON.stringify(this.#piece) === this.#blankText) throw new Error("Enter the card first.");
    return this.#list.entry(this.#piece, this.#board);
  }

  #draw() {
    const [piece, board] = [this.#piece, this.#board];
    const form = { board, previous: this.#previous, redraw: () => this.#draw() };
    fill(this.#problem);
    fill(this.#picture, this.#list.picture(piece, board));
    refill(this.#fields, this.#list.fields(piece, form));
  }
}

/**
 * Asks for a card that has turned up at a table, and adds it to the set of the game in view.
 * @param {Server.View} view
 * @param {string} key of one of the set's lists
 * @returns {Promise<Server.AddedCard | null>} null if the user cancels
 */
export function newCard(view, key) {
  const list = /** @type {CardList} */ (setEditorOf(view.game).lists.find((l) => l.key === key));
  const form = new CardForm(list, view.board);
  /** @type {Promise<Server.AddedCard | null>} */
  let added = Promise.resolve(null);
  form.show(`A new ${list.noun}`, undefined);
  form.offer(
    form.saveButton("Add it to the set", async (entry) => {
      const request = change("set_add_card", { position: view.text, key, entry });
      added = request.catch(() => null);
      await request;
      form.dialog.close();
    }),
  );
  return new Promise((resolve) => form.dialog.addEventListener("close", () => resolve(added)));
}
