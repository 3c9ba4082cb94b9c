// The base of each game's chooser, which turns clicks on the table into one of the view's moves.

import { button } from "../controls.js";
import { h } from "../dom.js";

/** @import { BoardWidget } from "./board.js" */

/**
 * @typedef {object} QuestionOptions
 * @property {string[]} [chosen] the spots picked so far
 * @property {string[]} [open] the spots that can be picked next
 * @property {boolean} [focus] whether the first answer takes the keyboard's focus
 * @property {boolean} [wide] whether the answers get a line of their own
 */

/**
 * The moves in groups that have the same key.
 * @template Move
 * @param {Move[]} moves
 * @param {(move: Move) => unknown} key
 */
export const groupMoves = (moves, key) => [
  ...Map.groupBy(moves, (move) => JSON.stringify(key(move))).values(),
];

/**
 * Faint text that follows a question.
 * @param {Content} text
 */
export const hint = (text) => h("span.faint", " ", text);

/**
 * @template Parts
 * @param {Server.MoveView<Parts>} view
 * @returns {Choice<Parts>}
 */
export const toChoice = ({ move, parts, chance, before_draw }) => ({
  move,
  chance: chance ?? null,
  beforeDraw: before_draw ?? null,
  ...parts,
});

/**
 * A game's chooser extends this, with `@extends {BaseChooser<Glass.Board, Glass.Parts>}`.
 * @template Board
 * @template {{ action: string }} Parts
 */
export class BaseChooser {
  /**
   * @param {BoardWidget} widget
   * @param {Content} lead what the prompt begins with, such as "Your move."
   */
  constructor(widget, lead) {
    this.widget = widget;
    this.lead = lead;
    /** @type {Server.View<Board, Parts>} */
    this.view = widget.view;
    /** The legal moves, or the outcomes of chance. */
    this.moves = [...this.view.moves, ...this.view.chances].map(toChoice);
  }

  /** Drops what is half chosen, and asks the first question. */
  reset() {}

  /**
   * Called when a button on the table is pressed.
   * @param {string} _spot
   * @returns {unknown}
   */
  click(_spot) {
    return undefined;
  }

  /** Whether the spot that was just pressed may well be pressed again at once. */
  get expectsSecondClick() {
    return false;
  }

  /**
   * At a real table, asks what an action drew before its last choice is made. Only a game whose
   * moves have `before_draw` overrides it.
   * @param {string} _action
   * @returns {unknown}
   */
  askDrawFirst(_action) {
    return undefined;
  }

  /** @param {Parts["action"]} action */
  movesFor(action) {
    return this.moves.filter((move) => move.action === action);
  }

  /**
   * @param {Content} question
   * @param {Content} answers
   * @param {QuestionOptions} [options]
   */
  ask(question, answers, { chosen = [], open = [], focus = false, wide = false } = {}) {
    this.widget.mark("chosen", chosen);
    this.widget.mark("open", open);
    this.widget.prompt(question, answers, { focus, wide });
  }

  /**
   * A button that plays a move. Without a label, it shows the move.
   * @param {{ move: string }} choice
   * @param {Content} [label]
   * @param {Attributes} [attributes]
   */
  answer({ move }, label = null, attributes = {}) {
    const { widget } = this;
    const listed = widget.choice(move);
    return button(label ?? (listed && widget.label(listed)), () => widget.play(move), {
      "data-move": move,
      "data-key": move,
      ...widget.pointing(move),
      ...attributes,
    });
  }

  cancel() {
    return button("Cancel", () => this.reset(), { class: "quiet" });
  }

  /** The button for an empty deck, which is offered only where the engine cannot count the deck. */
  runOut() {
    const move = this.view.run_out;
    return move && button("The deck has run out", () => this.widget.play(move));
  }
}
