// Sets up a position by picking cards. It only writes the notation; the server checks it.

import { ask } from "../../api.js";
import { badge, spot } from "../../board/pieces.js";
import { attempt, button, dialog, field, primary, problemLine, radios } from "../../controls.js";
import { fill, h, refill, times } from "../../dom.js";
import { optionFields } from "../../panels/variant.js";
import { capital, listed } from "../../words.js";
import { cardBack, cardFace, cardWords, gemIcon, nobleFace } from "./cards.js";
import {
  cleared,
  draftOf,
  dropDraft,
  emptySeat,
  notationOf,
  rowField,
  seatField,
  storeDraft,
  storedDraft,
} from "./draft.js";
import { catalogue } from "./gallery.js";
import { CARD_COLOURS, TOKEN_COLOURS } from "./gems.js";
import {
  fillHand,
  fillTable,
  needsFilling,
  numberChoices,
  pieceWords,
  placesOf,
} from "./picker.js";

/** @import { Draft, Row, Seat } from "./draft.js" */
/** @import { Catalogue } from "./gallery.js" */
/** @import { Place } from "./picker.js" */

/** @typedef {(position: string | null) => Promise<void>} OnDone */

// These only bound the number fields. Within them, the server's errors quote no notation.
const MAX_COUNT = 20;
const MAX_POINTS = 99;

/**
 * @param {Splendor.View} view
 * @param {OnDone} done gets the position's notation, or null if the user gives up
 */
export async function builder(view, done) {
  const [pieces, { games }] = await Promise.all([catalogue(), ask("setup")]);
  const [setup] = games.filter(({ name }) => name === view.game);
  return new Builder(view, pieces, setup, done).element;
}

class Builder {
  #problem = problemLine();
  #rulesOpen = false;
  element = h("div.split.builder");

  /**
   * @param {Splendor.View} view
   * @param {Catalogue} catalogue
   * @param {Server.GameSetup} setup
   * @param {OnDone} done
   */
  constructor(view, catalogue, setup, done) {
    this.view = view;
    this.catalogue = catalogue;
    this.seatCounts = setup.players;
    // The target has a number field here, in place of its checkbox.
    this.options = setup.offered.filter(({ name }) => !name.startsWith("target="));
    this.done = done;
    this.draft = storedDraft() ?? draftOf(view);
    this.#draw();
  }

  #draw() {
    const { draft } = this;
    /** @param {Row | null} row */
    const buttons = (row) =>
      placesOf(draft)
        .filter((place) => place.row === row)
        .map((place) => this.#tablePlace(place));
    const market = h(
      "div.market",
      h("div.nobles", buttons(null)),
      draft.rows.map((row) => h("div.cards", h("span.card", cardBack(row.level)), buttons(row))),
    );
    const players = h(
      "div.players",
      draft.seats.map((seat, index) => this.#player(seat, index + 1)),
    );
    const finish = h(
      "section.panel.prompt",
      this.#problem,
      primary("Analyse it", () => attempt(() => this.#finish(), this.#problem)),
      button("Cancel", () => this.#leave(null), { class: "quiet" }),
    );
    const table = h("section.table.live", h("div.splendor", market, players));
    refill(this.element, this.#settingsPanel(), h("div.stack", table, finish));
    this.#onChange();
  }

  #onChange() {
    storeDraft(this.draft);
    fill(this.#problem);
  }

  /** @param {Partial<Draft>} changes */
  #edit(changes) {
    Object.assign(this.draft, changes);
    this.#draw();
  }

  #settingsPanel() {
    const { draft, view } = this;
    const seats = draft.seats.length;
    /** @param {number} count */
    const resize = (count) =>
      this.#edit({
        seats: times(count, (index) => draft.seats[index] ?? emptySeat()),
        nobles: draft.nobles.slice(0, count + 1),
        turn: Math.min(draft.turn, count),
      });
    const startAfresh = () => {
      this.#edit(cleared(draft));
      this.#fillFrom(placesOf(draft)[0].name);
    };
    const variant = { players: seats, rules: draft.rules };
    const houseRules = h(
      "details",
      {
        open: this.#rulesOpen,
        ontoggle: () => {
          this.#rulesOpen = houseRules.open;
        },
      },
      h("summary", "House rules"),
      h(
        "div.stack",
        field("Points to win", this.#numberInput("Points to win", draft, "target")),
        optionFields(this.options, variant, (rules) => this.#edit({ rules })),
      ),
    );
    const seatChoices = numberChoices(Math.min(...this.seatCounts), Math.max(...this.seatCounts));
    return h(
      "section.panel",
      h("div.row.spread", h("h2", "Build a position"), button("Enter a new table", startAfresh)),
      h("p.faint", "Tap a card or a noble to change it. Points include nobles."),
      draft.from !== view.text && [
        h("p.note", "This is the table that you left unfinished."),
        button("Start from the board instead", () => this.#edit(draftOf(view))),
      ],
      h(
        "div.fields",
        radios("Players", seatChoices, seats, resize),
        radios("To move", numberChoices(1, seats), draft.turn, (turn) => this.#edit({ turn })),
      ),
      houseRules,
    );
  }

  /**
   * A field that edits `object[key]`.
   * @template {string} Key
   * @param {string} label
   * @param {Record<NoInfer<Key>, number>} object
   * @param {Key} key
   * @returns {HTMLInputElement}
   */
  #numberInput(label, object, key, max = MAX_POINTS) {
    const input = h("input", {
      type: "number",
      min: 0,
      max,
      inputmode: "numeric",
      value: object[key],
      "aria-label": label,
      "data-key": label,
    });
    input.addEventListener("focus", () => input.select());
    input.addEventListener("input", () => {
      object[key] = Number(input.value);
      this.#onChange();
    });
    return input;
  }

  /**
   * @param {Seat} seat
   * @param {number} number
   */
  #player(seat, number) {
    const who = `Player ${number}`;
    /** @type {(kind: string, gems: Splendor.Gems, colours: string[]) => Content} */
    const counts = (kind, gems, colours) => [
      h("small", capital(kind)),
      colours.map((colour) =>
        this.#numberInput(`${who} ${colour} ${kind}`, gems, colour, MAX_COUNT),
      ),
    ];
    const points = field("Points", this.#numberInput(`${who} points`, seat, "points"));
    const hand = times(this.view.board.hand_limit, (index) =>
      this.#handPlace(seat.reserved, index, `${who} reserved card ${index + 1}`),
    );
    return h(
      "section.player",
      h("header", badge(number), h("b", who), points),
      h(
        "div.counts",
        h("span"),
        TOKEN_COLOURS.map(gemIcon),
        counts("tokens", seat.tokens, TOKEN_COLOURS),
        counts("cards", seat.bonuses, CARD_COLOURS),
      ),
      h("div.reserves", h("small", "Reserved"), hand),
    );
  }

  /**
   * @param {Seat["reserved"]} hand
   * @param {number} index
   * @param {string} name
   */
  #handPlace(hand, index, name) {
    const held = hand[index];
    const onclick = () =>
      fillHand(this.draft, this.catalogue, name, hand, index, () => this.#returnFocus(name));
    if (!held) return h("div", emptyPlace("card", name, onclick));
    const { card, level } = held;
    const words = card ? cardWords(card) : `An unseen level ${level} card`;
    const picture = card ? cardFace(card) : cardBack(level);
    const hidden = h("input", {
      type: "checkbox",
      checked: held.hidden,
      "aria-label": `${name} is hidden from rivals`,
    });
    hidden.addEventListener("change", () => {
      held.hidden = hidden.checked;
      this.#onChange();
    });
    return h(
      "div",
      spot("card", name, `${name}: ${words}`, { onclick }, picture),
      card && h("label", hidden, "Hidden"),
    );
  }

  /** @param {Place} place */
  #tablePlace({ name, pieces, index, row }) {
    const piece = pieces[index];
    const kind = row ? "card" : "noble";
    const onclick = () => this.#fillFrom(name);
    if (!piece) return emptyPlace(kind, name, onclick, row?.out);
    const picture = "needs" in piece ? nobleFace(piece) : cardFace(piece);
    return spot(kind, name, `${name}: ${pieceWords(piece)}`, { onclick }, picture);
  }

  /** @param {string} name of the first place to fill */
  #fillFrom(name) {
    const onClose = () => this.#returnFocus(name);
    fillTable(this.draft, this.catalogue, name, () => this.#draw(), onClose);
  }

  /**
   * A dialog cannot return the focus itself, since the button that opened it has been redrawn.
   * @param {string} name
   */
  #returnFocus(name) {
    this.#draw();
    const place = /** @type {HTMLElement} */ (this.element.querySelector(`[data-spot="${name}"]`));
    place?.focus({ preventScroll: true });
  }

  async #finish() {
    const inputs = [...this.element.querySelectorAll("input")];
    const invalid = inputs.find((input) => !input.checkValidity());
    if (invalid) {
      invalid.closest("details")?.setAttribute("open", "");
      invalid.focus();
      throw new Error(`${invalid.ariaLabel} must be a whole number from 0 to ${invalid.max}.`);
    }
    const empty = placesOf(this.draft).find((place) => place.row && needsFilling(place));
    if (empty?.row) return this.#confirmEmptyDeck(empty.name, empty.row);
    const position = notationOf(this.draft);
    const problem = await ask("refusal", { position, move: "" });
    if (problem) throw new Error(this.#describe(problem));
    await this.#leave((await ask("position", { position })).text);
  }

  /**
   * An empty slot tells the engine that its deck is empty, so the user must mean that.
   * @param {string} name
   * @param {Row} row
   */
  #confirmEmptyDeck(name, row) {
    dialog(`Has deck ${row.level} run out?`, (close) => {
      const yes = () => {
        close();
        row.out = true;
        this.#draw();
        return attempt(() => this.#finish(), this.#problem);
      };
      const no = () => {
        close();
        this.#fillFrom(name);
      };
      return [
        h("p", `${name} is empty. A place stays empty only when its deck has no cards left.`),
        h("div.row", primary("No, pick the card", no), button("Yes, it has run out", yes)),
      ];
    });
  }

  /**
   * The server's error, with the builder's labels in place of the notation's fields.
   * @param {Server.Problem} problem
   */
  #describe({ fields, cause }) {
    const labels = new Map([["target", "the points to win"]]);
    for (const { level } of this.draft.rows) labels.set(rowField(level), `the level ${level} row`);
    for (const [seat] of numberChoices(1, this.draft.seats.length)) {
      labels.set(seatField(seat), `Player ${seat}`);
    }
    const where = listed(fields.flatMap((name) => labels.get(name) ?? []));
    return where ? `Check ${where}: ${cause}.` : `${capital(cause)}.`;
  }

  /**
   * The draft is stored again if `done` fails, so that the user's work is never lost.
   * @param {string | null} position
   */
  async #leave(position) {
    dropDraft();
    try {
      await this.done(position);
    } catch (error) {
      storeDraft(this.draft);
      throw error;
    }
  }
}

/**
 * @param {"card" | "noble"} kind
 * @param {string} name
 * @param {() => void} onclick
 */
function emptyPlace(kind, name, onclick, runOut = false) {
  const label = `${name}: ${runOut ? "the deck has run out" : "empty"}`;
  const picture = runOut ? "Run out" : h("span.sign", "+");
  return spot(kind, name, label, { onclick, class: "gap" }, picture);
}
