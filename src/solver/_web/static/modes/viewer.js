// Steps through a reviewed game. At a mistake, the better move stays hidden until it is asked for.

import { go } from "../address.js";
import { ask, change } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { sketch } from "../board/sketch.js";
import { openComparison } from "../coach/compare.js";
import { fold, signedPercent, sketchBest, typeset } from "../coach/findings.js";
import { markCurrentRow, steppers } from "../coach/line.js";
import { explainMistake } from "../coach/mistake.js";
import { judge } from "../coach/retry.js";
import { attempt, button, note, primary, stepWithKeys } from "../controls.js";
import { fill, h } from "../dom.js";
import { gradeMark, graph, isLucky, luckMark } from "../panels/graph.js";
import { costliest, ledger } from "../panels/ledger.js";
import { resultSentence } from "../panels/result.js";
import { storyParts } from "../panels/story.js";
import { percent } from "../words.js";
import { openInStudy } from "./study.js";

/**
 * @typedef {object} ViewerOptions
 * @property {number} step the one to show first
 * @property {(step: number) => void} onStep
 * @property {Content} actions shown beside the title
 * @property {AbortSignal} signal
 */

export class ReviewViewer {
  #board = new BoardWidget();
  /** @type {Set<number>} */
  #revealed = new Set(); // the numbers of the mistakes whose better move was found or shown
  #step = 0; // the board shows the position before the turn with this index
  #details = h("section.panel.lesson", { "aria-label": "This move" });
  #story = h("div.findings");
  #rows;
  #moveCursor;

  /**
   * @param {Server.ReviewView} review
   * @param {ViewerOptions} options
   */
  constructor(review, { step, onStep, actions, signal }) {
    this.review = review;
    this.onStep = onStep;
    this.signal = signal;
    const [chart, moveCursor] = graph(review, this.#goTo);
    this.#moveCursor = moveCursor;
    this.#rows = review.turns.map((turn, step) => turnRow(turn, () => this.#goTo(step)));
    const main = h("div.stack.walk", chart, this.#board.element);
    const head = h("div.row.spread", h("h2", review.title), h("div.row.small", actions));
    const story = h("section.panel.story", { "aria-label": "Story" }, head, this.#story);
    this.element = h("div.stack", story, h("div.split", main, this.#sidePanels()));
    stepWithKeys(this.element, (steps) => this.#goTo(this.#step + steps), signal);
    this.#goTo(step);
  }

  /** @type {(step: number) => Promise<void>} */
  #goTo = async (step) => {
    await attempt(() => this.#show(step));
  };

  #sidePanels() {
    const { review } = this;
    const items = this.#rows.map((row) => h("li", row));
    return h(
      "div.stack",
      h("section.panel", h("h2", "Costliest decisions"), costliest(review, this.#goTo)),
      h("section.panel", h("h2", "Moves"), h("ol.turns", items)),
      // Below the list, which must not move under the pointer as this grows and shrinks.
      this.#details,
      h(
        "section.panel",
        fold("Skill and luck, added up", ledger(review.ledger, review.names)),
        review.notes.map(note),
        review.comment && h("small.comment", review.comment),
        !review.complete && note("The review was cut short, as other pages were searching."),
      ),
    );
  }

  /** @param {number} wanted a step, which may be out of range */
  async #show(wanted) {
    const { turns, final, names, record } = this.review;
    const step = Math.max(0, Math.min(wanted, turns.length));
    this.#step = step;
    this.onStep(step);
    this.#moveCursor(step);
    markCurrentRow(this.#rows, step);
    const turn = turns.at(step);
    const fields = { position: turn?.position ?? final, seat: turn?.seat };
    const options = { signal: this.signal };
    const view = await (record
      ? ask("reviewed_position", { ...fields, record, step }, options)
      : ask("position", fields, options));
    if (step !== this.#step) return;
    const isFirstView = !this.#board.view;
    const ending = turn ? undefined : this.review.ending;
    // At the round limit the position has a player to move, and only the record has the winners.
    const scored = ending?.at_round_limit && { turn: null, winners: ending.winners };
    this.#board.show({ ...view, ...scored }, names);
    if (isFirstView) this.#drawPieces();
    this.#details.hidden = !turn;
    if (turn) return this.#describe(turn);
    const result = { result: null, winners: view.winners, at_round_limit: false, ...ending };
    this.#say(h("b", resultSentence({ view, names, ...result }) || "The record ends here."));
  }

  /** A view says how the game's pieces look, so the story and the list wait for the first. */
  #drawPieces() {
    const showTurn = async (/** @type {number} */ step) => {
      await this.#goTo(step);
      this.#board.element.scrollIntoView({ block: "nearest" });
    };
    fill(this.#story, storyParts(this.review, this.#board, showTurn));
    for (const [step, turn] of this.review.turns.entries()) {
      this.#rows[step].querySelector(".what")?.append(sketch(turn, this.#board.view));
    }
    markCurrentRow(this.#rows, this.#step);
  }

  /**
   * Fills the prompt, and adds the buttons that are always there.
   * @param {Content} message
   * @param {...Content} answers
   */
  #say(message, ...answers) {
    const study = answers.length < 2 && button("Study", () => this.#openInStudy());
    const arrows = steppers(this.#step, this.review.turns.length, this.#goTo);
    this.#board.say(message, answers, study, arrows);
  }

  #openInStudy() {
    const { record, turns } = this.review;
    if (!record) return go("study", this.#board.view.text);
    return openInStudy(record, turns.at(this.#step)?.position);
  }

  /**
   * Shows a turn's verdict in the prompt, and its details beside the board.
   * @param {Server.TurnView} turn
   */
  #describe(turn, praise = "") {
    const board = this.#board;
    const player = this.review.names[turn.seat - 1];
    const played = [h("b", `${turn.number}. ${player}: `), sketch(turn, board.view), " "];
    const best = sketchBest(turn, board);
    const luck = isLucky(turn) && [
      h("span.clause", luckMark(turn.luck), `Luck ${signedPercent(turn.luck, 0)}`),
      " ",
    ];
    const cost = turn.mistake ? `. Cost: ${percent(turn.loss)}` : "";
    const grade = [h("span.clause.grade", gradeMark(turn), turn.grade_words + cost), " "];
    const answerHidden = turn.mistake && !this.#revealed.has(turn.number);
    this.#showDetails(turn, answerHidden);
    if (answerHidden) {
      const question = turn.draw_words ?? "Find a better move.";
      const retry = primary("Try again", () => this.#retry(turn, question));
      this.#say([played, grade, luck], retry, this.#revealButton(turn));
    } else if (turn.mistake) {
      this.#say([played, grade, luck, h("br"), h("b", praise, " Better: "), best]);
    } else {
      const alternative =
        turn.sound && turn.best !== turn.move && h("span.faint", "About as good: ", best);
      this.#say([played, grade, luck, alternative]);
    }
    board.light(answerHidden ? [] : turn.spots);
    board.point(turn.mistake && !answerHidden ? turn.best : turn.move);
  }

  /**
   * @param {Server.TurnView} turn
   * @param {boolean} answerHidden
   */
  #showDetails(turn, answerHidden) {
    const board = this.#board;
    const playFrom = async () => go("play", await change("play_from", { position: turn.position }));
    const retry = button("Retry against the engine", playFrom);
    const heading = h("h2", `Move ${turn.number}: ${turn.grade_words}`);
    if (turn.mistake) {
      const explanation = answerHidden
        ? h("div.row.small", retry)
        : explainMistake(turn, board, retry);
      fill(this.#details, heading, explanation);
      return;
    }
    const compare = button("Compare…", () => openComparison(board, turn, turn.move));
    const perhapsBetter = turn.uncertain && turn.best !== turn.move;
    fill(
      this.#details,
      h("div.row.spread.small", heading, board.view.moves.length > 1 && compare),
      perhapsBetter && h("p", h("b", "Perhaps better: "), sketchBest(turn, board)),
      turn.uncertain && h("p", "A deeper review may settle it."),
      turn.verdict_words && fold("Details", h("p", typeset(turn.verdict_words))),
    );
  }

  /** @param {Server.TurnView} turn */
  #revealButton(turn) {
    return button("Show the answer", () => this.#reveal(turn));
  }

  /** @param {Server.TurnView} turn */
  #reveal(turn, praise = "") {
    this.#revealed.add(turn.number);
    this.#describe(turn, praise);
    this.#details.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Server.TurnView} turn
   * @param {string} message
   */
  #retry(turn, message) {
    const board = this.#board;
    board.point();
    board.offer([h("b", message), " ", this.#revealButton(turn)], async (move) => {
      const judgement = await judge(board, turn, move);
      if (judgement?.solved) this.#reveal(turn, judgement.words);
      else if (judgement) this.#retry(turn, `${judgement.words} Try another.`);
    });
  }
}

/**
 * A row of the list of moves. Its ".what" is filled in later.
 * @param {Server.TurnView} turn
 * @param {() => unknown} onclick
 */
const turnRow = (turn, onclick) =>
  h(
    "button",
    { type: "button", onclick },
    h("small", turn.number),
    badge(turn.seat),
    h("span.what"),
    isLucky(turn) && h("span.verdict", luckMark(turn.luck), signedPercent(turn.luck, 0)),
    gradeMark(turn)
      ? h("b.verdict", gradeMark(turn), !turn.hard_find && percent(turn.loss))
      : h("span.verdict.faint", turn.grade_words),
  );
