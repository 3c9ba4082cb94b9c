// The table and the prompt below it. A game's module draws the table and names its spots:
//
//   draw(view, names)       the table, with `data-spot` on whatever a move can touch
//   spots(parts, view)      the spots that a move touches
//   sketch(parts, view)     a move or a draw as pictures and words
//   sketchPrize(prize, view) a card or a noble that the coach names
//   Chooser                 turns clicks into one of the view's moves; see chooser.js
//   emblem()                a small picture that stands for the game
//
// It may also supply:
//
//   builder(view, done)     sets up a position by hand
//   hasDraft()              whether the builder was left unfinished
//   secretDraw(parts, view) asks what a move drew unseen, and gives that draw's text
//
// A move with `before_draw` leaves its last choice until after its draw. For a real table, the
// Chooser of a game that has such moves supplies askDrawFirst(action).

import { ask } from "../api.js";
import { attempt, note, warn } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { GAMES } from "../games/games.js";
import { capital } from "../words.js";
import { focusNeighbour } from "./arrows.js";
import { optionsInForce } from "./rules.js";
import { scoreSheet } from "./sheet.js";
import { sketch } from "./sketch.js";

export class Board {
  #table = h("section.table", { "aria-label": "Board", onclick: (event) => this.#click(event) });
  #question = h("p", { role: "status" });
  #answers = h("div");
  #prompt = h(
    "section.panel.prompt",
    { "aria-label": "Prompt", tabindex: -1 },
    this.#question,
    this.#answers,
  );
  #notes = h("div.notes");
  #chooser = null;
  #onMove = null;
  #dealt = false;
  #moved = false; // since the last offer, by a click on this board

  element = h(
    "div.stack",
    { onkeydown: (event) => this.#key(event) },
    this.#notes,
    this.#table,
    this.#prompt,
  );
  view = null;
  names = [];

  /** Draws a position. It takes no moves until offer() is called. */
  show(view, names) {
    const before = this.view?.game === view.game && new Set(this.#pieces().map(identity));
    Object.assign(this, { view, names });
    this.#withdraw();
    this.#table.dataset.game = view.game;
    this.#keepingFocus(() => refill(this.#table, GAMES[view.game].draw(view, names)));
    for (const piece of before ? this.#pieces() : []) {
      piece.classList.toggle("fresh", !before.has(identity(piece)));
    }
    const sheet = view.winners && scoreSheet(view, names);
    fill(this.#notes, sheet, optionsInForce(view), view.plain_notes.map(note));
  }

  /**
   * Lets the user choose a move, or say what chance did. `lead` opens the prompt. In a game that
   * is `dealt`, `onMove` gets a move that has `before_draw` as soon as that part is chosen.
   */
  offer(lead, onMove, { dealt = false } = {}) {
    const { Chooser } = GAMES[this.view.game];
    this.#onMove = onMove;
    this.#dealt = dealt;
    this.#table.classList.add("live");
    this.#chooser = new Chooser(this, lead);
    this.#chooser.reset();
    if (this.#moved) this.#bringIntoView();
    this.#moved = false;
  }

  /** Takes no more moves, and shows a message instead. */
  say(message, ...answers) {
    this.#withdraw();
    this.prompt(message, answers);
  }

  /** The entry for a move's text among the view's moves or chances. */
  choice(move, view = this.view) {
    return [...view.moves, ...view.unseen, ...view.chances].find((choice) => choice.move === move);
  }

  /** Lights up what a move touches, or nothing. `view` is one that lists the move. */
  point(move, view = this.view) {
    const choice = this.choice(move, view);
    this.mark("pointed", choice ? this.spots(choice) : []);
  }

  /** The attributes that make an element point at a move. */
  pointing(move) {
    const [on, off] = [() => this.point(move), () => this.point()];
    return { onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off };
  }

  spots({ parts }) {
    return GAMES[this.view.game].spots(parts, this.view);
  }

  label(choice) {
    return choice.parts ? sketch(choice, this.view) : capital(choice.words);
  }

  // The rest is for choosers.

  /** False where moves are only weighed, as in a puzzle: no draw comes, so all is asked at once. */
  get showsDraws() {
    return this.#dealt || this.#atTable;
  }

  get #atTable() {
    return this.element.closest(".desk") !== null;
  }

  /** False once the chooser has been withdrawn or replaced. */
  heeds(chooser) {
    return this.#chooser === chooser;
  }

  mark(name, spots) {
    for (const element of this.#table.querySelectorAll("[data-spot]")) {
      const marked = spots.includes(element.dataset.spot);
      element.classList.toggle(name, marked);
      if (name === "chosen" && element.matches("button")) element.ariaPressed = marked;
    }
  }

  /** With `wide`, the answers get a line of their own. */
  prompt(question, answers = [], { focus = false, wide = false } = {}) {
    fill(this.#question, question);
    this.#answers.className = wide ? "wide" : "answers";
    this.#keepingFocus(() => refill(this.#answers, answers));
    this.#answers.scrollTop = 0;
    if (focus) this.#answers.querySelector("button")?.focus({ preventScroll: true });
  }

  async play(move) {
    const [chooser, onMove] = [this.#chooser, this.#onMove];
    if (!chooser) return;
    warn();
    const action = this.choice(move)?.before_draw;
    if (action && this.#atTable) {
      await chooser.askDrawFirst(action);
      return;
    }
    this.#withdraw();
    this.#moved = true;
    try {
      await onMove(move);
    } catch (error) {
      const unchanged = !this.#chooser && chooser.view === this.view;
      if (unchanged) this.offer(chooser.lead, onMove, { dealt: this.#dealt });
      throw error;
    }
  }

  /** The server's reason why a move is illegal. */
  async refusal(move) {
    const refusal = await ask("refusal", { position: this.view.text, move });
    return refusal ? `${capital(refusal.cause)}.` : "";
  }

  /** On a phone, the next part of a turn may lie a screen away from the last. */
  #bringIntoView() {
    const wanted = this.#table.querySelector(".open") ? ".open" : "button";
    const open = [...this.#table.querySelectorAll(wanted)];
    const floor = this.#prompt.getBoundingClientRect().top;
    const seen = (spot) => {
      const { top, bottom } = spot.getBoundingClientRect();
      return top >= 0 && bottom <= floor;
    };
    if (!open.some(seen)) open[0]?.scrollIntoView({ block: "center" });
  }

  #withdraw() {
    this.#chooser = null;
    this.#table.classList.remove("live");
    this.mark("chosen", []);
    this.mark("open", []);
  }

  #pieces() {
    return [...this.#table.querySelectorAll("[data-piece]")];
  }

  /** Focus on something that is about to vanish moves to the prompt, not to the top of the page. */
  #keepingFocus(change) {
    const had = this.element.contains(document.activeElement);
    change();
    if (had && !this.element.contains(document.activeElement)) {
      this.#prompt.focus({ preventScroll: true });
    }
  }

  #click({ target }) {
    const spot = target.closest("button[data-spot]")?.dataset.spot;
    if (spot) attempt(() => this.#chooser?.click(spot));
  }

  #key(event) {
    if (!this.#chooser || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") this.#chooser.reset();
    else if (focusNeighbour(this.element, event.key)) event.preventDefault();
  }
}

const identity = (piece) => piece.dataset.piece;
