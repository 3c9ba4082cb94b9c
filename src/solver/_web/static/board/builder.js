// Build: sets up a position by taps. This is the frame that each game's builder extends.
//
// It knows no rules. It takes the table's layout from an opening that the server deals, writes the
// position's notation, and lets the server check it. The browser keeps an unfinished draft.

import { ask, Refusal } from "../api.js";
import {
  attempt,
  button,
  confirmed,
  dialog,
  primary,
  problemLine,
  radios,
  select,
  warn,
} from "../controls.js";
import { fill, h, refill, times } from "../dom.js";
import { recall, remember } from "../memory.js";
import { optionFields } from "../panels/variant.js";
import { newCard } from "../sets/card-form.js";
import { capital, listed } from "../words.js";
import { fieldsOf, notationOf } from "./notation.js";
import { badge } from "./pieces.js";
import { isUnfilled, PlacePicker, placeButton, placesOf } from "./places.js";

/** @import { EmptyQuestion, Place, Row } from "./places.js" */

/**
 * What the drafts of all games hold.
 * @typedef {object} CommonDraft
 * @property {string} from the notation of the position that it began as
 * @property {string} sample any position of its component set
 * @property {string[]} closed the rows whose gaps are meant, and other questions answered with yes
 * @property {number} turn
 * @property {string} rules
 */

/** @typedef {EmptyQuestion & { key: string, place: Place }} Question `place` is where "no" leads */
/** @typedef {(position: string | null) => Promise<void>} OnDone */

/** @param {string} game */
const storageKey = (game) => (game === "splendor" ? "draft" : `draft.${game}`);

/**
 * @param {{ sample: string, rules: string }} draft
 * @param {number} players
 */
const catalogueFor = ({ sample, rules }, players) =>
  ask("catalogue", { position: sample, players, rules });

/**
 * The `builder` and `hasDraft` of a GameModule.
 * @param {string} game
 * @param {new (view: Server.View, done: OnDone) => BaseBuilder<any, any, any>} Builder
 * @returns {Required<Pick<GameModule, "builder" | "hasDraft">>}
 */
export const builderExports = (game, Builder) => ({
  builder: (view, done, options) => new Builder(view, done).open(options),
  hasDraft: () => recall(storageKey(game)) !== null,
});

/**
 * The choices of each whole number in a range.
 * @param {number} first
 * @param {number} last
 * @returns {[number, number][]}
 */
export const numberChoices = (first, last) =>
  times(last - first + 1, (index) => [first + index, first + index]);

/** @param {number} seat */
export const playerName = (seat) => `Player ${seat}`;

/**
 * A game's builder extends this, and supplies the members in the first group below.
 * @template Board
 * @template {CommonDraft & { seats: unknown[] }} Draft
 * @template Pieces the game's catalogue
 */
export class BaseBuilder {
  #element = h("div.split.builder");
  #problem = problemLine();
  #optionsOpen = false;
  #done;
  /** @type {Server.GameSetup} */
  #setup = /** @type {any} */ (null);
  /** The seats and rules that were last chosen. The draft gets them when the server answers. */
  #variant = { players: 0, rules: "" };
  /** @type {Promise<unknown>} */
  #variantChange = Promise.resolve();
  /** The draft of the position on show as JSON, to tell whether anything was entered. */
  #unedited = "";

  /** @type {Server.Catalogue} */
  #catalogue = /** @type {any} */ (null);
  /** @type {Draft} null only until open() */
  draft = /** @type {any} */ (null);

  /**
   * @param {Server.View<Board>} view
   * @param {OnDone} done gets the position's notation, or null if the user gives up
   */
  constructor(view, done) {
    this.view = view;
    this.#done = done;
  }

  // What a game supplies.

  /** One or two sentences under the heading. */
  instructions = "";

  /**
   * The position on show as a draft. `closed` may be left to its default, which is no row.
   * @returns {Omit<Draft, keyof CommonDraft> & Partial<CommonDraft>}
   */
  draftOfView() {
    throw new TypeError("not implemented");
  }

  /**
   * The game's own fields of a draft with nothing on the table. fit() is called next.
   * @returns {Partial<Draft>}
   */
  emptyTable() {
    throw new TypeError("not implemented");
  }

  /** Gives the draft the seats and slots of `opening`, and the cards of `pieces`. */
  fit() {}

  /** @returns {Row[]} every row, in the order in which a new table is entered */
  rows() {
    return [];
  }

  /** @returns {Content} */
  drawTable() {
    return null;
  }

  /** @returns {Record<string, unknown>} the position's fields; a false value leaves one out */
  fields() {
    return {};
  }

  /** @returns {Record<string, string>} what to call the fields that the server may find wrong */
  fieldLabels() {
    return {};
  }

  /** @returns {Content} fields to show after "To move" */
  turnFields() {
    return null;
  }

  /** @param {Server.OptionView[]} offered */
  optionFields(offered) {
    const onChange = (/** @type {string} */ rules) => this.#changeVariant({ rules });
    return /** @type {Content} */ (optionFields(offered, this.#variant, onChange));
  }

  /** @param {Record<string, string>} _renamed the new names of cards, after the set has grown */
  renameCards(_renamed) {}

  /** Called when another seat is to move, whose turn has then not begun. */
  restartTurn() {}

  /** Called after each edit. */
  changed() {
    remember(storageKey(this.view.game), this.draft);
    fill(this.#problem);
  }

  /** @returns {Question | undefined} what the user must confirm before the position is used */
  question() {
    const place = this.unfilledPlaces().find(({ row }) => row.question);
    return place?.row.question && { ...place.row.question, key: place.row.name, place };
  }

  // What a game uses.

  async open({ blank = false } = {}) {
    const { games } = await ask("setup");
    [this.#setup] = games.filter(({ name }) => name === this.view.game);
    const stored = this.storedDraft();
    await this.#startFromView();
    try {
      if (stored) await this.#adopt(stored);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warn(`The table that you left unfinished does not open. ${error.message}`);
    }
    this.redraw();
    // A dialog waits until the caller has put the table on the page.
    if (blank) requestAnimationFrame(() => this.#element.isConnected && this.#startBlank(stored));
    return this.#element;
  }

  /** @returns {Board} an opening for the draft's seats, rules and set */
  get opening() {
    return this.#catalogue.opening.board;
  }

  /** @returns {Pieces} all that the set holds */
  get pieces() {
    return /** @type {Pieces} */ (this.#catalogue.pieces);
  }

  /** @returns {Draft | null} */
  storedDraft() {
    return recall(storageKey(this.view.game));
  }

  /** The fields of the position on show, for those that a Board does not give as data. */
  get viewFields() {
    return fieldsOf(this.view.text);
  }

  notation() {
    const { turn, rules, sample } = this.draft;
    return notationOf(this.view.game, { ...this.fields(), turn, rules, set: fieldsOf(sample).set });
  }

  unfilledPlaces() {
    const places = this.rows().flatMap(placesOf);
    return places.filter((place) => isUnfilled(place, this.draft.closed));
  }

  /**
   * A button for each place of a row.
   * @param {Row} row
   */
  placeButtons(row) {
    return placesOf(row).map((place) => placeButton(place, { onclick: () => this.#pick(place) }));
  }

  /**
   * With the user's own set, a button that adds a card to the set and picks it.
   * @param {string} deck
   * @param {(card: { name: string }) => void} onPick
   * @returns {Content}
   */
  newCardButton(deck, onPick) {
    const add = async () => {
      const added = await newCard(this.#catalogue.opening, deck);
      if (!added) return;
      const sample = added.view.text;
      this.#catalogue = await catalogueFor({ ...this.draft, sample }, this.draft.seats.length);
      this.renameCards(added.renamed);
      this.#setDraft(Object.assign(this.draft, { sample }));
      onPick(added.card);
    };
    return this.#catalogue.opening.custom_set && h("div.row", button("A new card…", add));
  }

  /**
   * A list of numbers that edits `object[key]`.
   * @template {string} Key
   * @param {string} label
   * @param {Record<NoInfer<Key>, number>} object
   * @param {Key} key
   * @param {number} most
   */
  counter(label, object, key, most, least = 0) {
    /** @param {number} count */
    const onChange = (count) => {
      object[key] = count;
      this.changed();
    };
    const choices = numberChoices(least, Math.max(most, object[key]));
    const attributes = { class: "counter", "aria-label": label, "data-key": label };
    return select(choices, object[key], onChange, attributes);
  }

  /**
   * A checkbox that edits `object[key]`.
   * @template {string} Key
   * @param {string} text
   * @param {string} label in full, for a screen reader
   * @param {Record<NoInfer<Key>, boolean>} object
   * @param {Key} key
   */
  checkbox(text, label, object, key) {
    const onchange = () => {
      object[key] = !object[key];
      this.redraw();
    };
    const attributes = { checked: object[key], "aria-label": label, "data-key": label, onchange };
    return h("label.check", h("input", { type: "checkbox", ...attributes }), text);
  }

  /**
   * @param {number} seat
   * @param {Content} score shown in the header
   * @param {...Content} content
   */
  playerPanel(seat, score, ...content) {
    const header = h("header", badge(seat), h("b", playerName(seat)), score);
    return h("section.player", { "aria-label": playerName(seat) }, header, content);
  }

  /** @param {Partial<Draft>} changes */
  edit(changes) {
    Object.assign(this.draft, changes);
    this.redraw();
  }

  redraw() {
    const [unfilled] = this.unfilledPlaces();
    const finish = h(
      "section.panel.prompt",
      this.#problem,
      primary("Analyse it", () => attempt(() => this.#finish(), this.#problem)),
      unfilled && button("Pick the rest", () => this.#pick(unfilled)),
      button("Cancel", () => this.#discardThen(() => this.#leave(null)), { class: "quiet" }),
    );
    const table = h("section.table.live", { "data-game": this.view.game }, this.drawTable());
    refill(this.#element, this.#settingsPanel(), h("div.stack", table, finish));
    this.changed();
  }

  // The frame itself.

  async #startFromView() {
    const { text, scores } = this.view;
    const { mover, rules } = /** @type {any} */ (this.view.board);
    const common = { from: text, sample: text, closed: [], turn: mover, rules: rules.join(",") };
    this.#catalogue = await catalogueFor(common, scores.length);
    this.#setDraft(Object.assign(common, structuredClone(/** @type {any} */ (this.draftOfView()))));
    this.#unedited = JSON.stringify(this.draft);
  }

  /** @param {Draft} draft */
  async #adopt(draft) {
    this.#catalogue = await catalogueFor(draft, draft.seats.length);
    this.#setDraft(draft);
  }

  /** @param {Draft} draft */
  #setDraft(draft) {
    this.draft = draft;
    this.fit();
    this.#variant = { players: draft.seats.length, rules: draft.rules };
  }

  /** @param {{ players?: number, rules?: string }} changes */
  #changeVariant(changes) {
    const { players, rules } = { ...this.#variant, ...changes };
    const allowed = this.#setup.offered.filter(
      (option) =>
        rules.split(",").includes(option.name) &&
        (option.players.length === 0 || option.players.includes(players)),
    );
    const variant = { players, rules: allowed.map(({ name }) => name).join(",") };
    const apply = async () => {
      const { draft } = this;
      try {
        const catalogue = await catalogueFor({ ...draft, ...variant }, players);
        if (variant !== this.#variant) return;
        this.#catalogue = catalogue;
        if (players !== draft.seats.length) draft.closed = [];
        if (draft.turn > players) this.#setTurn(players);
        draft.rules = variant.rules;
      } finally {
        // After a refusal, this shows the draft's own seats and rules again.
        if (variant === this.#variant) {
          this.#setDraft(this.draft);
          this.redraw();
        }
      }
    };
    this.#variant = variant;
    this.redraw();
    this.#variantChange = attempt(apply);
  }

  /** @param {number} turn */
  #setTurn(turn) {
    this.draft.turn = turn;
    this.restartTurn();
  }

  #settingsPanel() {
    const { draft, view } = this;
    const { players, offered } = this.#setup;
    const options = h(
      "details",
      {
        open: this.#optionsOpen,
        ontoggle: () => {
          this.#optionsOpen = options.open;
        },
      },
      h("summary", { "data-key": "options" }, "House rules and options"),
      h("div.stack", this.optionFields(offered)),
    );
    const startFromView = () => this.#startFromView().then(() => this.redraw());
    const seatChoices = numberChoices(Math.min(...players), Math.max(...players));
    return h(
      "section.panel",
      h(
        "div.row.spread",
        h("h2", "Build a position"),
        button("Enter a new table", () => this.#confirmNewTable()),
      ),
      h("p.faint", this.instructions),
      draft.from !== view.text && [
        h("p.note", "This is the table that you left unfinished."),
        button("Start from the board instead", () => this.#discardThen(startFromView)),
      ],
      h(
        "div.fields",
        radios("Players", seatChoices, this.#variant.players, (count) =>
          this.#changeVariant({ players: count }),
        ),
        draft.seats.length > 1 &&
          radios("To move", numberChoices(1, draft.seats.length), draft.turn, (turn) => {
            this.#setTurn(turn);
            this.redraw();
          }),
        this.turnFields(),
      ),
      options,
    );
  }

  #confirmNewTable() {
    const consequence =
      "Every card and count here is cleared, and you pick the new ones in turn. " +
      "The players and the options stay, and so do your saved games.";
    confirmed("Clear this table?", consequence, "Yes, clear it", async () => {
      await this.#variantChange;
      this.#enterNewTable();
    });
  }

  /**
   * Begins an empty table with the seats, options and set of the position on show.
   * @param {Draft | null} unfinished
   */
  #startBlank(unfinished) {
    if (!unfinished) return this.#enterNewTable();
    const consequence = "You left this one unfinished, and the new table would replace it.";
    return confirmed("Clear this table?", consequence, "Yes, clear it", async () => {
      await this.#startFromView();
      this.#enterNewTable();
    });
  }

  #enterNewTable() {
    Object.assign(this.draft, { closed: [], turn: 1 }, this.emptyTable());
    this.fit();
    this.redraw();
    this.#pick(this.unfilledPlaces()[0]);
  }

  /**
   * Asks first, if the action would lose something that was entered.
   * @param {() => unknown} action
   */
  #discardThen(action) {
    if (JSON.stringify(this.draft) === this.#unedited) return action();
    const consequence = "What you have entered here is lost.";
    return confirmed("Discard this table?", consequence, "Yes, discard it", action);
  }

  /** @param {Place} place */
  #pick(place) {
    // The dialog cannot return the focus itself, since the button that opened it is redrawn.
    const returnFocus = () => {
      const opener = this.#element.querySelector(`[data-spot="${place.name}"]`);
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
    new PlacePicker(this, place, returnFocus);
  }

  /** @returns {Promise<void>} */
  async #finish() {
    await this.#variantChange;
    const required = this.unfilledPlaces().find(({ row }) => !row.emptyAnswer);
    if (required) return this.#pick(required);
    const question = this.question();
    if (question) return this.#ask(question);
    const position = this.notation();
    const problem = await ask("refusal", { position, move: "" });
    if (problem) throw new Error(this.#describe(problem));
    await this.#leave((await ask("position", { position })).text);
  }

  /** @param {Question} question */
  #ask({ title, text, yes, key, place }) {
    dialog(title, (close) => {
      const goOn = () => {
        close();
        this.draft.closed.push(key);
        this.changed();
        return attempt(() => this.#finish(), this.#problem);
      };
      const goBack = () => {
        close();
        this.#pick(place);
      };
      return [h("p", text), h("div.row", primary("No, pick the card", goBack), button(yes, goOn))];
    });
  }

  /**
   * The server's error, with the builder's labels in place of the notation's fields.
   * @param {Server.Problem} problem
   */
  #describe({ fields, cause }) {
    const seats = numberChoices(1, this.draft.seats.length);
    const labels = new Map(Object.entries(this.fieldLabels()));
    for (const [seat] of seats) labels.set(`p${seat}`, playerName(seat));
    const where = listed(fields.flatMap((name) => labels.get(name) ?? []));
    const why = cause.replace(/\bp\d\b/g, (field) => labels.get(field) ?? field);
    return where ? `Check ${where}: ${why}.` : `${capital(why)}.`;
  }

  /**
   * The draft is stored again if `done` fails, so that the user's work is never lost.
   * @param {string | null} position
   */
  async #leave(position) {
    remember(storageKey(this.view.game), null);
    try {
      await this.#done(position);
    } catch (error) {
      this.changed();
      throw error;
    }
  }
}
