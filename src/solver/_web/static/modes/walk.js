// Steps through a graded game. At a mistake, the better move stays hidden until it is asked for.

import { go } from "../address.js";
import { ask, think } from "../api.js";
import { Board } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { sketchSentence } from "../board/sketch.js";
import { attempt, button, note, primary } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { graph, isLucky, luckMark, mistakeMark } from "../panels/graph.js";
import { costliest, ledger } from "../panels/ledger.js";
import { outcome, percent, signed } from "../words.js";
import { openInStudy } from "./study.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Walk {
  #board = new Board();
  #answered = new Set(); // mistakes whose better move has been found or shown
  #step = 0; // the board shows the position before this turn
  #rows;
  #moveCursor;

  constructor(review, left) {
    Object.assign(this, { review, left });
    const goTo = (step) => attempt(() => this.#show(step));
    const [chart, moveCursor] = graph(review, review.names, goTo);
    this.#moveCursor = moveCursor;
    this.#rows = review.turns.map((turn, step) => turnRow(turn, () => goTo(step)));
    const main = h("div.stack.walk", chart, this.#board.element);
    this.element = h("div.split", main, this.#side(goTo));
    addEventListener("keydown", (event) => this.#key(event, goTo), { signal: left });
    goTo(recall("step", 0));
  }

  #side(goTo) {
    const { review } = this;
    return h(
      "div.stack",
      h(
        "section.panel",
        h(
          "div.row.spread",
          h("h2", "Costliest decisions"),
          h("a", { href: "#review" }, "Another game"),
        ),
        costliest(review, goTo),
      ),
      h(
        "section.panel",
        h("h2", "Moves"),
        h(
          "ol.turns",
          this.#rows.map((row) => h("li", row)),
        ),
      ),
      h(
        "section.panel",
        ledger(review.ledger, review.names),
        review.notes.map(note),
        !review.complete && note("The review was cut short, as other pages were searching."),
      ),
    );
  }

  #key(event, goTo) {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || modified || !Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    goTo(this.#step + KEYS[event.key]);
  }

  async #show(wanted) {
    const { turns, final, names } = this.review;
    const step = Math.max(0, Math.min(wanted, turns.length));
    remember("step", (this.#step = step));
    this.#moveCursor(step);
    this.#rows.forEach((row, at) => (row.ariaCurrent = at === step ? "step" : null));
    centre(this.#rows[step]);
    const turn = turns[step];
    const fields = { position: turn?.position ?? final, seat: turn?.seat };
    const view = await ask("position", fields, { signal: this.left });
    if (step !== this.#step) return;
    const first = !this.#board.view;
    this.#board.show(view, names);
    if (first) this.#labelRows();
    if (turn) this.#tell(turn);
    else
      this.#say(
        h("b", view.winners ? `${outcome(view.winners, names)}.` : "The record ends here."),
      );
  }

  /** A view says how the game's pieces look, so this waits for the first. */
  #labelRows() {
    for (const [step, turn] of this.review.turns.entries()) {
      fill(this.#rows[step].querySelector(".what"), this.#board.label(turn));
    }
    centre(this.#rows[this.#step]);
  }

  #say(message, ...answers) {
    const stepper = (label, name, by) =>
      button(label, () => this.#show(this.#step + by), {
        "aria-label": name,
        disabled: this.#step + by < 0 || this.#step + by > this.review.turns.length,
      });
    const steppers = h(
      "div.row.steppers",
      stepper("‹", "Previous move", -1),
      stepper("›", "Next move", 1),
    );
    const open = answers.length < 2 && button("Study", () => this.#study());
    this.#board.say(message, answers, open, steppers);
  }

  /** A review that the first release remembered has positions, but no record. */
  #study() {
    const { record, turns } = this.review;
    if (!record) return go("study", this.#board.view.text);
    return openInStudy(record, turns[this.#step]?.position);
  }

  #tell(turn, praise = "") {
    const board = this.#board;
    const who = this.review.names[turn.seat - 1];
    const played = [h("b", `${turn.number}. ${who}: `), board.label(turn), ". "];
    const best = board.label({ parts: turn.best_parts, words: turn.best_words });
    const luck = isLucky(turn) && [luckMark(turn.luck), ` Luck ${signed(turn.luck)}. `];
    const cost = [mistakeMark(), ` Cost: ${percent(turn.loss, 1)} of win chance. `];
    if (!turn.mistake) {
      const rival = turn.best !== turn.move && ["About as good: ", best];
      this.#say([played, luck, h("span.faint", rival)]);
    } else if (this.#answered.has(turn.number)) {
      const told = (one) => [" ", sketchSentence(one, board.view, this.review.names)];
      // A review that the first release left in the browser has only its text.
      const why = turn.reasons?.map(told) ?? [" ", turn.reason];
      this.#say([played, cost, luck, h("br"), h("b", praise, "Better: "), best, ".", why]);
      return board.point(turn.best);
    } else {
      const retry = primary("Try again", () => this.#retry(turn, "Find a better move."));
      this.#say([played, cost, luck], retry, this.#reveal(turn));
    }
    board.point(turn.move);
  }

  #reveal(turn) {
    return button("Show the answer", () => this.#answer(turn));
  }

  #answer(turn, praise) {
    this.#answered.add(turn.number);
    this.#tell(turn, praise);
  }

  #retry(turn, message) {
    const board = this.#board;
    board.point();
    board.offer([h("b", message), " ", this.#reveal(turn)], async (move) => {
      if (move === turn.best) return this.#answer(turn, "You found it. ");
      if (move === turn.move) return this.#retry(turn, "That is the move that was played.");
      const { view } = board;
      board.say(h("span.thinking", "Checking"));
      const { loss, sound } = await think("retry", { position: view.text, move, best: turn.best });
      if (board.view !== view) return;
      if (sound) this.#answer(turn, "Yours is about as good as the best. ");
      else this.#retry(turn, `That gives up ${percent(loss, 1)}. Try another.`);
    });
  }
}

function turnRow(turn, onclick) {
  return h(
    "button",
    { type: "button", onclick },
    h("small", turn.number),
    badge(turn.seat),
    h("span.what"),
    isLucky(turn) && h("span.verdict", luckMark(turn.luck), signed(turn.luck)),
    turn.mistake && h("b.verdict", mistakeMark(), signed(-turn.loss)),
  );
}

/** Scrolls the row's own list, and never the page. */
function centre(row) {
  const list = row?.closest("ol");
  if (list) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}
