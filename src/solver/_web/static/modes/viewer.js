// Steps through a reviewed game. At a mistake, the better move stays hidden until it is asked for.

import { go } from "../address.js";
import { ask } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { sketch } from "../board/sketch.js";
import { openComparison } from "../coach/compare.js";
import { explainMistake, sketchBest, typeset } from "../coach/findings.js";
import { judge } from "../coach/retry.js";
import { attempt, button, note, primary } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { doubtMark, graph, isLucky, luckMark, mistakeMark } from "../panels/graph.js";
import { costliest, ledger } from "../panels/ledger.js";
import { outcome } from "../words.js";
import { openInStudy } from "./study.js";

const STEP_BY_KEY = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
  ["Home", -Infinity],
  ["End", Infinity],
]);

export class ReviewViewer {
  #board = new BoardWidget();
  /** @type {Set<number>} */
  #revealed = new Set(); // the numbers of the mistakes whose better move was found or shown
  #step = 0; // the board shows the position before the turn with this index
  #details = h("section.panel.lesson", { "aria-label": "This move" });
  #rows;
  #moveCursor;

  /**
   * @param {Server.ReviewView} review
   * @param {AbortSignal} signal
   */
  constructor(review, signal) {
    this.review = review;
    this.signal = signal;
    const [chart, moveCursor] = graph(review, review.names, this.#goTo);
    this.#moveCursor = moveCursor;
    this.#rows = review.turns.map((turn, step) => turnRow(turn, () => this.#goTo(step)));
    const main = h("div.stack.walk", chart, this.#board.element);
    this.element = h("div.split", main, this.#sidePanels());
    addEventListener("keydown", (event) => this.#key(event), { signal });
    this.#goTo(recall("step", 0));
  }

  /** @type {(step: number) => Promise<void>} */
  #goTo = async (step) => {
    await attempt(() => this.#show(step));
  };

  #sidePanels() {
    const { review } = this;
    const another = h("a", { href: "#review" }, "Another game");
    const items = this.#rows.map((row) => h("li", row));
    return h(
      "div.stack",
      h(
        "section.panel",
        h("div.row.spread", h("h2", "Costliest decisions"), another),
        costliest(review, this.#goTo),
      ),
      h("section.panel", h("h2", "Moves"), h("ol.turns", items)),
      // Below the list, which must not move under the pointer as this grows and shrinks.
      this.#details,
      h(
        "section.panel",
        ledger(review.ledger_words, review.names),
        review.notes.map(note),
        review.comment && h("small.comment", review.comment),
        !review.complete && note("The review was cut short, as other pages were searching."),
      ),
    );
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    const steps = STEP_BY_KEY.get(event.key);
    if (event.defaultPrevented || modified || !steps || document.querySelector("dialog")) return;
    event.preventDefault();
    this.#goTo(this.#step + steps);
  }

  /** @param {number} wanted a step, which may be out of range */
  async #show(wanted) {
    const { turns, final, names } = this.review;
    const step = Math.max(0, Math.min(wanted, turns.length));
    this.#step = step;
    remember("step", step);
    this.#moveCursor(step);
    for (const [index, row] of this.#rows.entries()) {
      row.ariaCurrent = index === step ? "step" : null;
    }
    scrollToMiddle(this.#rows[step]);
    const turn = turns.at(step);
    const fields = { position: turn?.position ?? final, seat: turn?.seat };
    const view = await ask("position", fields, { signal: this.signal });
    if (step !== this.#step) return;
    const isFirstView = !this.#board.view;
    this.#board.show(view, names);
    if (isFirstView) this.#labelRows();
    this.#details.hidden = !turn;
    if (turn) return this.#describe(turn);
    this.#say(h("b", view.winners ? `${outcome(view.winners, names)}.` : "The record ends here."));
  }

  /** A view says how the game's pieces look, so this waits for the first. */
  #labelRows() {
    for (const [step, turn] of this.review.turns.entries()) {
      this.#rows[step].querySelector(".what")?.append(sketch(turn, this.#board.view));
    }
    scrollToMiddle(this.#rows[this.#step]);
  }

  /**
   * Fills the prompt, and adds the buttons that are always there.
   * @param {Content} message
   * @param {...Content} answers
   */
  #say(message, ...answers) {
    /** @type {(symbol: string, name: string, steps: number) => HTMLElement} */
    const stepper = (symbol, name, steps) =>
      button(symbol, () => this.#show(this.#step + steps), {
        "aria-label": name,
        disabled: this.#step + steps < 0 || this.#step + steps > this.review.turns.length,
      });
    const steppers = h(
      "div.row.steppers",
      stepper("‹", "Previous move", -1),
      stepper("›", "Next move", 1),
    );
    const study = answers.length < 2 && button("Study", () => this.#openInStudy());
    this.#board.say(message, answers, study, steppers);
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
      h("span.clause", luckMark(turn.luck), `Luck ${typeset(turn.luck_words)}`),
      " ",
    ];
    const cost = [h("span.clause", mistakeMark(), `Cost: ${typeset(turn.loss_words)}`), " "];
    const answerHidden = turn.mistake && !this.#revealed.has(turn.number);
    this.#showDetails(turn, answerHidden);
    if (answerHidden) {
      const retry = primary("Try again", () => this.#retry(turn, "Find a better move."));
      this.#say([played, cost, luck], retry, this.#revealButton(turn));
    } else if (turn.mistake) {
      this.#say([played, cost, luck, h("br"), h("b", praise, " Better: "), best]);
    } else if (turn.uncertain) {
      this.#say([played, h("span.clause", doubtMark(), "Too uncertain to call"), " ", luck]);
    } else {
      const alternative = turn.best !== turn.move && h("span.faint", "About as good: ", best);
      this.#say([played, luck, alternative]);
    }
    board.point(turn.mistake && !answerHidden ? turn.best : turn.move);
  }

  /**
   * @param {Server.TurnView} turn
   * @param {boolean} answerHidden
   */
  #showDetails(turn, answerHidden) {
    const board = this.#board;
    const verdict = turn.mistake ? "a mistake" : turn.uncertain ? "uncertain" : "sound";
    const compare = button("Compare…", () => openComparison(board, turn.best, turn.move));
    const canCompare = !answerHidden && board.view.moves.length > 1;
    const perhapsBetter = turn.uncertain && turn.best !== turn.move;
    fill(
      this.#details,
      h("div.row.spread.small", h("h2", `Move ${turn.number}: ${verdict}`), canCompare && compare),
      h("p", typeset(turn.verdict_words), turn.uncertain && " A deeper review may settle it."),
      perhapsBetter && h("p", h("b", "Perhaps better: "), sketchBest(turn, board)),
      turn.mistake && !answerHidden && explainMistake(turn, board),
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
    isLucky(turn) && h("span.verdict", luckMark(turn.luck), typeset(turn.luck_words)),
    turn.mistake && h("b.verdict", mistakeMark(), typeset(turn.loss_words)),
    turn.uncertain && h("span.verdict", doubtMark(), typeset(turn.loss_words)),
  );

/**
 * Scrolls the row's own list, and never the page.
 * @param {HTMLElement | undefined} row
 */
function scrollToMiddle(row) {
  const list = row?.closest("ol");
  if (row && list) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}
