// What the choosers of all games share. A chooser turns clicks into one of the view's moves.

import { button } from "../controls.js";
import { h } from "../dom.js";

/** The moves in groups that agree on what `key` gives. */
export const groups = (moves, key) => [
  ...Map.groupBy(moves, (move) => JSON.stringify(key(move))).values(),
];

export const hint = (text) => h("span.faint", " ", text);

export class BaseChooser {
  constructor(board, lead) {
    this.board = board;
    this.lead = lead;
    this.view = board.view;
    this.scene = board.view.scene;
    /** The legal moves, or the outcomes of chance: each is its text beside its parts. */
    this.moves = [...this.view.moves, ...this.view.chances].map(flat);
  }

  /** Drops what is half chosen, and asks the first question. */
  reset() {}

  /** The moves of one action. */
  doing(action) {
    return this.moves.filter((move) => move.action === action);
  }

  /** `chosen` and `open` are the spots picked so far, and those that can be picked next. */
  ask(question, answers, { chosen = [], open = [], focus = false, wide = false } = {}) {
    this.board.mark("chosen", chosen);
    this.board.mark("open", open);
    this.board.prompt(question, answers, { focus, wide });
  }

  /** A button that plays a move, and by default shows it. */
  answer({ move }, label = null, attributes = {}) {
    const { board } = this;
    return button(label ?? board.label(board.choice(move)), () => board.play(move), {
      "data-move": move,
      "data-key": move,
      ...board.pointing(move),
      ...attributes,
    });
  }

  cancel() {
    return button("Cancel", () => this.reset(), { class: "quiet" });
  }

  /** Offered only where the engine cannot count the deck. */
  runOut() {
    const move = this.view.run_out;
    return move && button("The deck has run out", () => this.board.play(move));
  }
}

export const flat = ({ move, parts, chance = null, before_draw: beforeDraw = null }) => ({
  move,
  chance,
  beforeDraw,
  ...parts,
});
