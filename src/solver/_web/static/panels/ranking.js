// The engine's moves, best first. Pointing at one shows it on the board, and clicking plays it.

import { sketch } from "../board/sketch.js";
import { badge } from "../board/pieces.js";
import { margin } from "../coach/findings.js";
import { openRankedLine } from "../coach/line.js";
import { attempt, button } from "../controls.js";
import { fill, h, refill } from "../dom.js";

const SHORT_LIST = 10;

export class Ranking {
  #board;
  #rows = new Map(); // by move: a row must outlive updates, or it could not be clicked
  #moves = [];
  #all = false;
  #pressed = false;
  #explanation = null;
  #list = h("ol.ranking", {
    "aria-label": "Ranked moves",
    onpointerdown: () => this.#hold(),
  });
  #more = button("", () => this.#toggle(), { class: "quiet", hidden: true });
  element = h("div.stack.tight", this.#list, this.#more);

  constructor(board) {
    this.#board = board;
  }

  clear() {
    this.#rows.clear();
    this.#pressed = false;
    this.show([]);
  }

  show(moves) {
    this.#moves = moves;
    if (this.#pressed) return;
    const rows = moves.slice(0, this.#all ? Infinity : SHORT_LIST).map((move) => this.#row(move));
    const shown = [...this.#list.children];
    if (rows.length !== shown.length || rows.some((row, at) => row !== shown[at])) {
      refill(this.#list, rows);
    }
    this.#more.hidden = moves.length <= SHORT_LIST;
    fill(this.#more, this.#all ? "Show fewer" : `Show all ${moves.length} moves`);
  }

  /** Puts an explanation under a move, in place of the last one. */
  explain(move, element) {
    this.#explanation?.remove();
    this.#explanation = element;
    if (!this.#rows.has(move)) this.#rows.set(move, this.#newRow(move));
    this.#rows.get(move).append(element);
  }

  #toggle() {
    this.#all = !this.#all;
    this.show(this.#moves);
  }

  /** Rows stay where they are until the click has landed. */
  #hold() {
    this.#pressed = true;
    const over = new AbortController();
    const release = () => {
      over.abort();
      this.#pressed = false;
      setTimeout(() => this.show(this.#moves));
    };
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, release, over);
  }

  #row({ move, win, win_words, margin: share, proven, replies }) {
    if (!this.#rows.has(move)) this.#rows.set(move, this.#newRow(move));
    const row = this.#rows.get(move);
    const reply = (one) => h("span.clause", badge(one.seat), sketch(one, this.#board.view));
    fill(
      row.querySelector(".win"),
      proven ? (proven === "win" ? "Wins" : "Loses") : win_words,
    );
    fill(row.querySelector(".error"), !proven && margin(share));
    fill(row.querySelector(".line"), replies.map(reply));
    row.style.setProperty("--share", win);
    return row;
  }

  #newRow(move) {
    const board = this.#board;
    const choice = board.choice(move) ?? { move, words: move };
    // The ranking changes as the search runs, so the move's latest line is looked up on a press.
    const openLine = () => openRankedLine(board, this.#moves.find((each) => each.move === move));
    const onclick = () => attempt(() => board.play(move));
    return h(
      "li",
      h(
        "button.ranked",
        {
          type: "button",
          "data-key": move,
          onclick,
          ...board.pointing(move),
        },
        h("span.label", board.label(choice)),
        h("b.win"),
        h("span.line", { "aria-hidden": "true" }),
        h("small.error"),
      ),
      button("Line", openLine, {
        class: "quiet open-line",
        "data-key": `line ${move}`,
        "aria-label": "Step through this line",
      }),
    );
  }
}
