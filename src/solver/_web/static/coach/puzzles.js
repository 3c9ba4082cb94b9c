// Asks a player's clear mistakes again. One that is missed comes back, now and on later days.

import { ask, change } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { sketch } from "../board/sketch.js";
import { button, link, note, primary } from "../controls.js";
import { fill, h } from "../dom.js";
import { sketchBest } from "./findings.js";
import { formatDate, reviewAddress } from "./games.js";
import { explainMistake } from "./mistake.js";
import { judge } from "./retry.js";

export class PuzzleScreen {
  #board = new BoardWidget();
  #side = h("section.panel.lesson", { "aria-label": "Puzzle" });
  #notes = h("div.notes");
  /** @type {Server.PuzzleView[]} */
  #queue = [];
  /** @type {Map<Server.PuzzleView, boolean>} */
  #solvedFirstTry = new Map();
  #total = 0;
  element = h("div.stack");

  /**
   * @param {Server.PuzzlesView} answer
   * @param {Server.Collection} collection
   * @param {AbortSignal} signal
   */
  constructor({ puzzles, problem }, collection, signal) {
    this.puzzles = puzzles;
    this.collection = collection;
    this.signal = signal;
    if (problem) this.#warnUnsaved(problem);
  }

  start(puzzles = this.puzzles.filter(({ due }) => due)) {
    this.#queue = [...puzzles];
    this.#total = puzzles.length;
    this.#solvedFirstTry.clear();
    return this.#next();
  }

  /** @returns {Promise<void>} */
  async #next() {
    const [puzzle] = this.#queue;
    if (!puzzle) return this.#finish();
    const view = await ask("position", { position: puzzle.position }, { signal: this.signal });
    const game = this.collection.games.find(({ name }) => name === puzzle.name);
    const heading = this.#solvedFirstTry.has(puzzle)
      ? "Once more"
      : `Puzzle ${this.#solvedFirstTry.size + 1} of ${this.#total}`;
    const source = `${game?.title}, move ${puzzle.number} · ${formatDate(game?.date)}`;
    const main = h("div.stack.puzzle", this.#board.element);
    fill(this.element, this.#notes, h("div.split", main, this.#side));
    fill(this.#side, h("h2", heading), h("small", source));
    this.#board.show(view, game?.names ?? []);
    this.#offer(puzzle, `${heading}: find the best move. ${puzzle.draw_words ?? ""}`.trim());
    this.#board.focusPrompt();
    scrollTo(0, 0);
  }

  /**
   * @param {Server.PuzzleView} puzzle
   * @param {string} question
   */
  #offer(puzzle, question) {
    const giveUp = button("Show the answer", () => this.#showAnswer(puzzle, false, "Not solved."));
    this.#board.offer([h("b", question), " ", giveUp], async (move) => {
      const judgement = await judge(this.#board, puzzle, move);
      if (!judgement) return;
      if (judgement.solved === null) this.#offer(puzzle, `${judgement.words} Try another.`);
      else await this.#showAnswer(puzzle, judgement.solved, judgement.words, judgement.grade);
    });
  }

  /**
   * @param {Server.PuzzleView} puzzle
   * @param {boolean} solved
   * @param {string} message
   * @param {Server.GradeView} [tried] the grade of the user's answer
   */
  async #showAnswer(puzzle, solved, message, tried = puzzle) {
    const mistake = tried.mistake ? tried : puzzle;
    const board = this.#board;
    const firstTry = !this.#solvedFirstTry.has(puzzle);
    const next = primary("Next", () => this.#next());
    const due = h("small.due");
    this.#queue.shift();
    if (firstTry) this.#solvedFirstTry.set(puzzle, solved);
    // It is asked again only once, or a puzzle that the user cannot solve would repeat forever.
    if (firstTry && !solved) this.#queue.push(puzzle);
    board.say([h("b", message), " Best: ", sketchBest(puzzle, board)], next);
    board.point(puzzle.best);
    board.light(mistake.spots);
    next.focus({ preventScroll: true });
    this.#side.append(
      h("p", mistake === puzzle ? "The game went " : "You tried ", sketch(mistake, board.view)),
      explainMistake(
        mistake,
        board,
        link("See the game", reviewAddress(puzzle.name, puzzle.number)),
      ),
      due,
    );
    this.#side.scrollIntoView({ block: "nearest" });
    if (firstTry) fill(due, await this.#saveResult(puzzle, solved));
  }

  /**
   * Gives a sentence that says when the puzzle is asked again.
   * @param {Server.PuzzleView} puzzle
   * @param {boolean} solved
   */
  async #saveResult({ position, move, best }, solved) {
    try {
      const due = await change("puzzle_mark", { position, move, best, solved });
      return solved ? `It is due again on ${formatDate(due)}.` : "It will come back.";
    } catch (error) {
      this.#warnUnsaved(/** @type {Error} */ (error).message);
    }
  }

  /** @param {string} cause */
  #warnUnsaved(cause) {
    fill(this.#notes, note(`Your answers are not being remembered. ${cause}`));
  }

  #finish() {
    const { length } = this.puzzles;
    const solved = [...this.#solvedFirstTry.values()].filter(Boolean).length;
    let heading = `You solved ${solved} of ${this.#total} at the first try.`;
    if (length === 0) heading = "These games have no clear mistake to ask about.";
    else if (this.#total === 0) heading = "No puzzle is due today.";
    const askAll = button(`Ask all (${length})`, () => this.start(this.puzzles));
    const panel = h(
      "section.panel",
      { tabindex: -1 },
      h("h2", heading),
      length > 0 && h("div.row", askAll),
    );
    fill(this.element, this.#notes, h("div.narrow.stack", panel));
    panel.focus({ preventScroll: true });
  }
}
