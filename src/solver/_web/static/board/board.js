// The widget that shows a position and takes a move: notes, the table, and the prompt below it.
// The game's own module draws the table and supplies the chooser; see GameModule in page.d.ts.

import { ask } from "../api.js";
import { attempt, note } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { gameModule } from "../games/games.js";
import { closestTarget, isUsingKeyboard, noteChange } from "../presses.js";
import { capital } from "../words.js";
import { focusNeighbour } from "./arrows.js";
import { optionsInForce } from "./rules.js";
import { scoreSheet } from "./sheet.js";
import { sketch } from "./sketch.js";
import { withTravel } from "./travel.js";

/** @typedef {InstanceType<GameModule["Chooser"]>} Chooser */

/**
 * How the draw that follows a move becomes known. With neither option, moves are only weighed, as
 * in a puzzle, and no draw comes.
 * @typedef {object} OfferOptions
 * @property {boolean} [dealt] the server deals, and gets a move before its choice after the draw
 * @property {boolean} [atTable] the user says what was drawn at a real table
 * @property {(position: string) => Promise<unknown>} [onCorrect] shows and offers another position
 *   in place of this one. With it, a chooser may offer a house rule that allows a move.
 */

export class BoardWidget {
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
  /** @type {Server.View | null} */
  #view = null;
  /** @type {{ chooser: Chooser, onMove: (move: string) => unknown, options: OfferOptions } | null} */
  #offer = null;
  #movedByClick = false; // since the last offer

  element = h(
    "div.stack",
    { onkeydown: (event) => this.#key(event), onclick: () => this.#countOnce() },
    this.#notes,
    this.#table,
    this.#prompt,
  );
  /** @type {string[]} */
  names = [];
  /** @type {((deck: string) => unknown) | null} adds a drawn card that the set does not have yet */
  onNewCard = null;

  /** The position on show. It is null only before the first call of show(). */
  get view() {
    return /** @type {Server.View} */ (this.#view);
  }

  /**
   * Draws a position. It takes no moves until offer() is called. Without `sheet`, the caller shows
   * the final score.
   * @param {Server.View} view
   * @param {string[]} names
   */
  show(view, names, { sheet = true } = {}) {
    const sameGame = this.#view?.game === view.game;
    this.#view = view;
    this.names = names;
    this.#withdrawOffer();
    this.#table.dataset.game = view.game;
    const redraw = () =>
      this.#keepingFocus(() => refill(this.#table, gameModule(view.game).draw(view, names)));
    if (sameGame) withTravel(this.#table, redraw);
    else redraw();
    const finalScore = sheet && view.winners && scoreSheet(view, names);
    fill(this.#notes, finalScore, optionsInForce(view), view.plain_notes.map(note));
  }

  /**
   * Lets the user choose a move, or say what chance did.
   * @param {Content} lead what the prompt begins with
   * @param {(move: string) => unknown} onMove
   * @param {OfferOptions} [options]
   */
  offer(lead, onMove, options = {}) {
    const chooser = new (gameModule(this.view.game).Chooser)(this, lead);
    this.#offer = { chooser, onMove, options };
    this.#table.classList.add("live");
    chooser.reset();
    if (this.#movedByClick) this.#scrollToOpenSpots();
    this.#movedByClick = false;
  }

  /**
   * Takes no more moves, and shows a message instead.
   * @param {Content} message
   * @param {...Content} answers
   */
  say(message, ...answers) {
    this.#withdrawOffer();
    this.prompt(message, answers);
  }

  /**
   * Finds a move or a chance outcome by its notation.
   * @param {string | undefined} move
   */
  choice(move, view = this.view) {
    return [...view.moves, ...view.unseen, ...view.chances].find((choice) => choice.move === move);
  }

  /**
   * Highlights what a move touches; without a move, nothing. `view` is one that lists the move.
   * @param {string} [move]
   */
  point(move, view = this.view) {
    const choice = this.choice(move, view);
    this.mark("pointed", choice ? this.spots(choice) : []);
  }

  /**
   * Lights what a reason is about, wherever it now is on the table.
   * @param {Server.SpotView[]} causes
   */
  light(causes) {
    const { view } = this;
    const spots = causes.flatMap((cause) => gameModule(view.game).causeSpots?.(cause, view) ?? []);
    this.mark("cause", spots);
  }

  /**
   * The attributes that make an element highlight a move while it has the pointer or the focus.
   * @param {string} move
   */
  pointing(move) {
    const [on, off] = [() => this.point(move), () => this.point()];
    return { onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off };
  }

  /** @param {Server.MoveView} move */
  spots({ parts }) {
    return gameModule(this.view.game).spots(parts, this.view);
  }

  /**
   * A move as pictures and words, or in words alone if its parts are not known.
   * @param {{ parts?: unknown, words: string }} move
   */
  label({ parts, words }) {
    return parts ? sketch({ parts, words }, this.view) : capital(words);
  }

  focusPrompt() {
    this.#prompt.focus({ preventScroll: true });
  }

  // The remaining public members are for choosers.

  /** False where no draw follows a move, so that all of the move is asked for at once. */
  get showsDraws() {
    return Boolean(this.#offer?.options.dealt || this.#offer?.options.atTable);
  }

  /** Whether a chooser may offer a house rule. */
  get canChangeRules() {
    return Boolean(this.#offer?.options.onCorrect);
  }

  /**
   * Goes on from the same table under other rules, and gives the chooser that is offered there.
   * @param {string} position
   */
  async changeRules(position) {
    await this.#offer?.options.onCorrect?.(position);
    return this.#offer?.chooser;
  }

  /**
   * False once the chooser has been withdrawn or replaced.
   * @param {object} chooser
   */
  isActive(chooser) {
    return this.#offer?.chooser === chooser;
  }

  /**
   * Gives a class to these spots, and takes it from all others.
   * @param {string} className
   * @param {string[]} spots
   */
  mark(className, spots) {
    for (const element of this.#all("[data-spot]")) {
      const marked = spots.includes(element.dataset.spot ?? "");
      element.classList.toggle(className, marked);
      if (className === "chosen" && element.matches("button")) element.ariaPressed = `${marked}`;
    }
  }

  /**
   * With `wide`, the answers get a line of their own.
   * @param {Content} question
   * @param {Content} [answers]
   */
  prompt(question, answers = [], { focus = false, wide = false } = {}) {
    fill(this.#question, question);
    this.#answers.className = wide ? "wide" : "answers";
    this.#keepingFocus(() => refill(this.#answers, answers));
    this.#answers.scrollTop = 0;
    if (focus) this.#answers.querySelector("button")?.focus({ preventScroll: true });
  }

  /**
   * Hands on the chosen move. If that fails, the same choice is offered again.
   * @param {string} move
   */
  async play(move) {
    if (!this.#offer) return;
    const { chooser, onMove, options } = this.#offer;
    const action = this.choice(move)?.before_draw;
    if (action && options.atTable) {
      await chooser.askDrawFirst(action);
      return;
    }
    this.#withdrawOffer();
    this.#movedByClick = true;
    try {
      await onMove(move);
    } catch (error) {
      if (!this.#offer && chooser.view === this.view) this.offer(chooser.lead, onMove, options);
      throw error;
    }
  }

  /**
   * The server's reason why a move is illegal, or "" if it is legal.
   * @param {string} move
   */
  async refusal(move) {
    const refusal = await ask("refusal", { position: this.view.text, move });
    return refusal ? `${capital(refusal.cause)}.` : "";
  }

  /**
   * On a phone, the next part of a turn may lie a screen away from the last. Open spots that fit on
   * one screen, such as Lydia's gates, are all brought into view.
   */
  #scrollToOpenSpots() {
    const open = this.#all(".open");
    const spots = open.length ? open : this.#all("button[data-spot]");
    // The page's scroll padding is the room that the advice takes at the top.
    const { scrollPaddingTop } = getComputedStyle(document.documentElement);
    const viewTop = Number.parseFloat(scrollPaddingTop) || 0;
    const viewBottom = this.#prompt.getBoundingClientRect().top;
    const boxes = spots.map((spot) => spot.getBoundingClientRect());
    const hidden = spots.filter(
      (_, at) => boxes[at].top < viewTop || boxes[at].bottom > viewBottom,
    );
    const height =
      Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map(({ y }) => y));
    if (open.length && height <= viewBottom - viewTop) {
      for (const spot of hidden) spot.scrollIntoView({ block: "nearest" });
    } else if (hidden.length === spots.length) {
      spots[0]?.scrollIntoView({ block: "center" });
    }
  }

  #withdrawOffer() {
    this.#offer = null;
    this.#table.classList.remove("live");
    this.mark("chosen", []);
    this.mark("open", []);
  }

  /** @param {string} selector */
  #all(selector) {
    return /** @type {HTMLElement[]} */ ([...this.#table.querySelectorAll(selector)]);
  }

  /**
   * If a change removes the focused element, the focus goes to the prompt, not the top of the page.
   * @param {() => void} change
   */
  #keepingFocus(change) {
    const hadFocus = this.element.contains(document.activeElement);
    change();
    if (hadFocus && !this.element.contains(document.activeElement)) this.focusPrompt();
  }

  /** @param {Event} event */
  #click(event) {
    const spot = closestTarget(event, "button[data-spot]")?.getAttribute("data-spot");
    if (spot) attempt(() => this.#offer?.chooser.click(spot));
  }

  /**
   * A press moves on to the next question, whose answer may lie in the same place. So the second
   * click of a double click is dropped, unless the chooser expects it.
   */
  #countOnce() {
    if (!this.#offer?.chooser.expectsSecondClick) noteChange();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!this.#offer || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") this.#offer.chooser.reset();
    // After a click, the arrow keys are left to the mode, which steps through the game.
    else if (isUsingKeyboard() && focusNeighbour(this.element, event.key)) event.preventDefault();
  }
}
