// One set on the screen: all its cards, to be added to, proofread and corrected.

import { go } from "../address.js";
import { ask, change, Refusal } from "../api.js";
import {
  attempt,
  button,
  confirmed,
  dialog,
  link,
  note,
  primary,
  problemLine,
} from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { download, fileStem } from "../files.js";
import { recall, remember } from "../memory.js";
import { variantFields } from "../panels/variant.js";
import { capital, plural } from "../words.js";
import { CardForm, setEditorOf } from "./card-form.js";
import { textInput } from "./keys.js";

/** @import { Entry } from "./card-form.js" */
/** @import { CardList, SetPart } from "./sets.d.ts" */

const MAX_TITLE = 60; // as in the library

export class SetEditor {
  #status = h("div.stack");
  #problem = problemLine();
  #earlierGames = h("div.stack");
  #sections = h("div.stack");
  #isProofreading = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #set;
  #module;
  #setup; // with only the set's game

  /**
   * @param {Server.SetState} set
   * @param {Server.Setup} setup
   */
  constructor(set, setup) {
    this.#set = set;
    this.#setup = { ...setup, games: setup.games.filter(({ name }) => name === set.game) };
    this.#module = setEditorOf(set.game);
    // Nothing is redrawn, since the field may be losing the focus to a click on another control.
    const rename = () => this.#save(() => ({ title: title.value }), { redraw: false });
    /** @type {HTMLInputElement} */
    const title = textInput("Name of the set", set.title, () => {}, {
      maxlength: MAX_TITLE,
      autocapitalize: "sentences",
      onchange: () => attempt(rename, this.#problem),
    });
    const head = h(
      "section.panel",
      h("div.row.spread", h("h2", this.#setup.games[0].title), link("All sets", "#sets")),
      title,
      this.#status,
      this.#problem,
    );
    this.element = h("div.stack.narrow", head, this.#earlierGames, this.#sections);
    this.#draw();
    attempt(() => this.#listEarlierGames());
  }

  /**
   * Saves one change at a time. After a refusal the set is fetched again, as it may have changed.
   * @param {() => Record<string, unknown>} changes gives new values for keys of the set's file
   */
  #save(changes, { redraw = true } = {}) {
    const saved = this.#queue.then(async () => {
      const { name, revision } = this.#set;
      try {
        this.#set = await change("set_edit", { name, revision, changes: changes() });
      } catch (error) {
        if (error instanceof Refusal) this.#set = await ask("set_open", { name });
        throw error;
      } finally {
        if (redraw) this.#draw();
      }
    });
    this.#queue = saved.catch(() => {});
    return saved;
  }

  #draw() {
    const { partsBefore, lists, partsAfter } = this.#module;
    refill(this.#status, this.#statusContent());
    refill(
      this.#sections,
      partsBefore.map((part) => this.#partSection(part)),
      lists.map((list) => this.#listSection(list)),
      partsAfter.map((part) => this.#partSection(part)),
      !this.#set.unplayable &&
        h(
          "div.panel.set-start",
          button("Follow a game", () => this.#follow()),
          button("Play with it", () => this.#play()),
        ),
    );
  }

  #statusContent() {
    const { partial, assumptions, unplayable } = this.#set;
    if (this.#module.lists.every(({ key }) => this.#set.pieces[key].length === 0)) {
      const check = this.#module.partsBefore.length > 0 && "Check these pieces against your box. ";
      const begin = "Press Add, and tap what is printed on a card. Those on your table are enough.";
      return h("p", check, begin);
    }
    const setWhole = async () => {
      await attempt(() => this.#save(() => ({ partial: !partial })), this.#problem);
      await attempt(() => this.#listEarlierGames());
    };
    const whole = h("input", {
      type: "checkbox",
      checked: !partial,
      "data-key": "whole",
      onchange: setWhole,
    });
    const proofread = () => {
      this.#isProofreading = !this.#isProofreading;
      this.#draw();
    };
    return [
      h("p.faint", "Each card is saved as you enter it. Tap a card to correct it."),
      h("label.option.set-whole", whole, h("span", h("b", "Every card of the box is entered"))),
      assumptions.map(note),
      unplayable && h("p.faint", `Enter the cards on your table, and you can begin. ${unplayable}`),
      h(
        "div.row",
        button("Proofread", proofread, {
          class: "set-toggle",
          "aria-pressed": String(this.#isProofreading),
        }),
        button("Export", () => this.#export()),
      ),
    ];
  }

  async #export() {
    await this.#queue;
    download(`${fileStem(this.#set.title) || this.#set.name}.toml`, this.#set.text);
  }

  #follow() {
    const variant = { game: this.#set.game, set: this.#set.name, players: 2, rules: "" };
    const [fields, problem] = [h("div.stack"), problemLine()];
    /** @type {() => void} */
    const redraw = () => refill(fields, variantFields(this.#setup, variant, redraw));
    redraw();
    const enter = async () => go("study", `table/${(await ask("deal", variant)).text}`);
    const action = primary("Enter the table", () => attempt(enter, problem));
    dialog("Follow a game", () => [fields, problem, h("div.row", action)]);
  }

  #play() {
    const { game, name } = this.#set;
    remember("lobby", { ...recall("lobby"), game, set: name });
    go("play");
  }

  /** @param {CardList} list */
  #listSection(list) {
    const pieces = this.#set.pieces[list.key];
    const board = this.#module.boardOf(this.#set);
    const cards = pieces.map((piece, index) => {
      const words = list.words(piece, board);
      const attributes = {
        type: "button",
        "data-key": `${list.key} ${index}`,
        "aria-label": `Correct ${list.noun} ${index + 1}: ${words}`,
        onclick: () => this.#correctCard(list, index),
      };
      const caption = this.#isProofreading && h("span", h("b", `${index + 1}. `), words);
      return h("li", h("button.set-card", attributes, list.picture(piece, board), caption));
    });
    const count = pieces.reduce((sum, { copies = 1 }) => sum + copies, 0);
    const add = button("Add", () => this.#addCards(list), {
      "data-key": `add ${list.key}`,
      "aria-label": `Add a ${list.noun}`,
      class: "primary",
    });
    return h(
      "section.panel",
      h("div.row.spread", h("h2", plural(count, list.noun)), pieces.length !== list.most && add),
      cards.length > 0 && h("ol.set-cards", { class: this.#isProofreading && "in-words" }, cards),
    );
  }

  /** @param {CardList} list */
  #openForm(list) {
    const form = new CardForm(list, this.#module.boardOf(this.#set));
    form.dialog.addEventListener("close", () => attempt(() => this.#listEarlierGames()));
    return form;
  }

  /** @param {CardList} list */
  #addCards(list) {
    const { key, noun, most } = list;
    const form = this.#openForm(list);
    /** @param {Entry} entry */
    const add = (entry) => this.#save(() => ({ [key]: [...this.#set.entries[key], entry] }));
    const showNext = () => {
      const pieces = this.#set.pieces[key];
      if (pieces.length === most) return form.dialog.close();
      form.show(`${capital(noun)} ${pieces.length + 1}`, undefined, pieces.at(-1));
    };
    showNext();
    form.offer(
      form.saveButton("Save, and add another", async (entry) => {
        await add(entry);
        form.say(`${capital(noun)} ${this.#set.pieces[key].length} is saved.`);
        showNext();
      }),
      form.saveButton("Save", (entry) => add(entry).then(() => form.dialog.close()), {
        isMain: false,
      }),
    );
  }

  /**
   * @param {CardList} list
   * @param {number} index
   */
  #correctCard(list, index) {
    const { key, noun } = list;
    const { pieces, entries } = this.#set;
    const form = this.#openForm(list);
    /** @param {Entry[]} replacement */
    const replace = async (...replacement) => {
      await this.#save(() => {
        const now = this.#set.entries[key];
        if (JSON.stringify(now[index]) !== JSON.stringify(entries[key][index])) {
          throw new Error("This card was changed elsewhere. Close this, and tap it again.");
        }
        return { [key]: now.toSpliced(index, 1, ...replacement) };
      });
      form.dialog.close();
    };
    const remove = () =>
      confirmed(`Delete this ${noun}?`, "Games that used it still open.", "Yes, delete", () =>
        form.attempt(replace),
      );
    form.show(`${capital(noun)} ${index + 1}`, pieces[key][index], pieces[key][index - 1]);
    form.offer(form.saveButton("Save", replace), button("Delete", remove));
  }

  /** @param {SetPart} part */
  #partSection(part) {
    const naming = { "data-key": part.title, "aria-label": `Change ${part.title.toLowerCase()}` };
    const edit = button("Change", () => this.#editPart(part), naming);
    const head = h("div.row.spread", h("h2", part.title), edit);
    return h("section.panel", head, part.summary(this.#set));
  }

  /** @param {SetPart} part */
  #editPart(part) {
    const [{ element, changes }, problem] = [part.form(this.#set), problemLine()];
    const opened = dialog(part.title, (close) => {
      const save = async () => {
        await this.#save(changes);
        close();
        await this.#listEarlierGames();
      };
      const saveButton = primary("Save", () => attempt(save, problem));
      const footer = h("div.stack.set-footer", problem, h("div.row", saveButton));
      return [h("div.stack.set-fields", element), footer];
    });
    opened.classList.add("set-form");
  }

  async #listEarlierGames() {
    const games = await ask("set_earlier_games", { name: this.#set.name });
    const about =
      "These games were saved before the set was last changed, and still open as they were. " +
      "One can be moved to the set as it is now, if all its moves stay legal.";
    const rows = games.map((game) => this.#earlierGameRow(game));
    const content = [h("h2", "Earlier games"), h("p.faint", about), h("ul.stack", rows)];
    fill(this.#earlierGames, games.length > 0 && h("section.panel", content));
  }

  /** @param {Server.EarlierGame} game */
  #earlierGameRow({ name, title, moves }) {
    const problem = problemLine();
    const move = async () => {
      const done = await change("set_move_game", { name: this.#set.name, game: name });
      moveButton.replaceWith(h("span", { role: "status" }, done));
    };
    /** @type {HTMLElement} */
    const moveButton = button("Move", () => attempt(move, problem), {
      "aria-label": `Move ${title}`,
    });
    const label = h("span.set-label", h("b", title), " ", h("small", plural(moves, "move")));
    return h("li", h("div.row.spread", label, moveButton), problem);
  }
}
