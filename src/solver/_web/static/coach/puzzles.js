// Asks a player's clear mistakes again. One that is missed comes back, now and on later days.

import { ask, change } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { button, note, primary } from "../controls.js";
import { fill, h } from "../dom.js";
import { openComparison } from "./compare.js";
import { day, reviewOf } from "./games.js";
import { judge } from "./retry.js";
import { explanation, withMargin } from "./wording.js";

export class Puzzles {
  #board = new BoardWidget();
  #side = h("section.panel.lesson", { "aria-label": "Puzzle" });
  #notes = h("div.notes");
  #waiting = [];
  #tried = new Map(); // by puzzle: whether its first try solved it
  #count = 0;
  element = h("div.stack");

  constructor({ puzzles, problem }, shelf, left) {
    this.puzzles = puzzles;
    this.shelf = shelf;
    this.left = left;
    if (problem) this.#unremembered(problem);
  }

  start(puzzles = this.puzzles.filter(({ due }) => due)) {
    this.#waiting = [...puzzles];
    this.#count = puzzles.length;
    this.#tried.clear();
    return this.#next();
  }

  async #next() {
    const [puzzle, board] = [this.#waiting[0], this.#board];
    if (!puzzle) return this.#finish();
    const view = await ask("position", { position: puzzle.position }, { signal: this.left });
    const { names, title, date } = this.shelf.games.find(({ name }) => name === puzzle.name);
    const place = this.#tried.has(puzzle)
      ? "Once more"
      : `Puzzle ${this.#tried.size + 1} of ${this.#count}`;
    const main = h("div.stack.puzzle", board.element);
    fill(this.element, this.#notes, h("div.split", main, this.#side));
    fill(this.#side, h("h2", place), h("small", `${title}, move ${puzzle.number} · ${day(date)}`));
    board.show(view, names);
    this.#offer(puzzle, `${place}: find the best move.`);
    board.element.querySelector(".prompt").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  #offer(puzzle, question) {
    const board = this.#board;
    const missed = { solved: false, words: "Not solved." };
    const giveUp = button("Show the answer", () => this.#answer(puzzle, missed));
    board.offer([h("b", question), " ", giveUp], async (move) => {
      const verdict = await judge(board, puzzle, move);
      if (verdict?.solved === null) this.#offer(puzzle, `${verdict.words} Try another.`);
      else if (verdict) await this.#answer(puzzle, verdict, move);
    });
  }

  async #answer(puzzle, { solved, words }, move = puzzle.move) {
    const [board, first] = [this.#board, !this.#tried.has(puzzle)];
    const next = primary("Next", () => this.#next());
    const due = h("small.due");
    const cost = `${withMargin(puzzle.loss, puzzle.margin)} points of win chance`;
    this.#waiting.shift();
    if (first) this.#tried.set(puzzle, solved);
    // Once only, or a puzzle that one cannot solve would never let go.
    if (first && !solved) this.#waiting.push(puzzle);
    board.say([h("b", words), " Best: ", board.label({ parts: puzzle.best_parts })], next);
    board.point(puzzle.best);
    next.focus({ preventScroll: true });
    this.#side.append(
      h("p", "The game went ", board.label(puzzle), `, which gave up ${cost}.`),
      explanation(puzzle, board),
      h(
        "div.row.small",
        button("Compare…", () => openComparison(board, puzzle.best, move)),
        h("a.button", { href: reviewOf(puzzle.name, puzzle.number) }, "See the game"),
      ),
      due,
    );
    this.#side.scrollIntoView({ block: "nearest" });
    if (first) fill(due, await this.#mark(puzzle, solved));
  }

  async #mark({ position, move, best }, solved) {
    try {
      const due = await change("puzzle_mark", { position, move, best, solved });
      return solved ? `It is due again on ${day(due)}.` : "It will come back.";
    } catch (error) {
      this.#unremembered(error.message);
    }
  }

  #unremembered(cause) {
    fill(this.#notes, note(`Your answers are not being remembered. ${cause}`));
  }

  #finish() {
    const { length } = this.puzzles;
    const solved = [...this.#tried.values()].filter(Boolean).length;
    let words = `You solved ${solved} of ${this.#count} at the first try.`;
    if (length === 0) words = "These games have no clear mistake to ask about.";
    else if (this.#count === 0) words = "No puzzle is due today.";
    const all = button(`Ask all (${length})`, () => this.start(this.puzzles));
    const panel = h(
      "section.panel",
      { tabindex: -1 },
      h("h2", words),
      length > 0 && h("div.row", all),
    );
    fill(this.element, this.#notes, h("div.narrow.stack", panel));
    panel.focus({ preventScroll: true });
  }
}
