// Steps through a graded game. At a mistake, the better move stays hidden until it is asked for.

import { go } from "../address.js";
import { ask } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { openComparison } from "../coach/compare.js";
import { judge } from "../coach/retry.js";
import { explanation, points, withMargin } from "../coach/wording.js";
import { attempt, button, note, primary } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { doubtMark, graph, isLucky, luckMark, mistakeMark } from "../panels/graph.js";
import { costliest, ledger } from "../panels/ledger.js";
import { outcome, signed } from "../words.js";
import { openInStudy } from "./study.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Walk {
  #board = new BoardWidget();
  #answered = new Set(); // mistakes whose better move has been found or shown
  #step = 0; // the board shows the position before this turn
  #lesson = h("section.panel.lesson", { "aria-label": "This move" });
  #rows;
  #moveCursor;

  constructor(review, left) {
    this.review = review;
    this.left = left;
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
      // Below the list, which must not move under the pointer as this grows and shrinks.
      this.#lesson,
      h(
        "section.panel",
        ledger(review.ledger, review.names),
        review.notes.map(note),
        review.comment && h("small.comment", review.comment),
        !review.complete && note("The review was cut short, as other pages were searching."),
      ),
    );
  }

  #key(event, goTo) {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    const covered = document.querySelector("dialog");
    if (event.defaultPrevented || modified || covered || !Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    goTo(this.#step + KEYS[event.key]);
  }

  async #show(wanted) {
    const { turns, final, names } = this.review;
    const step = Math.max(0, Math.min(wanted, turns.length));
    this.#step = step;
    remember("step", step);
    this.#moveCursor(step);
    for (const [at, row] of this.#rows.entries()) row.ariaCurrent = at === step ? "step" : null;
    centre(this.#rows[step]);
    const turn = turns[step];
    const fields = { position: turn?.position ?? final, seat: turn?.seat };
    const view = await ask("position", fields, { signal: this.left });
    if (step !== this.#step) return;
    const first = !this.#board.view;
    this.#board.show(view, names);
    if (first) this.#labelRows();
    this.#lesson.hidden = !turn;
    if (turn) return this.#tell(turn);
    this.#say(h("b", view.winners ? `${outcome(view.winners, names)}.` : "The record ends here."));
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
    const played = [h("b", `${turn.number}. ${who}: `), board.label(turn), " "];
    const best = board.label({ parts: turn.best_parts, words: turn.best_words });
    const luck = isLucky(turn) && [
      h("span.clause", luckMark(turn.luck), `Luck ${signed(turn.luck)}`),
      " ",
    ];
    const cost = [h("span.clause", mistakeMark(), `Cost: ${lossOf(turn)}`), " "];
    const hidden = turn.mistake && !this.#answered.has(turn.number);
    this.#teach(turn, hidden);
    if (hidden) {
      const retry = primary("Try again", () => this.#retry(turn, "Find a better move."));
      this.#say([played, cost, luck], retry, this.#reveal(turn));
    } else if (turn.mistake) {
      this.#say([played, cost, luck, h("br"), h("b", praise, " Better: "), best]);
    } else if (turn.uncertain) {
      this.#say([played, h("span.clause", doubtMark(), "Too uncertain to call"), " ", luck]);
    } else {
      this.#say([
        played,
        luck,
        turn.best !== turn.move && h("span.faint", "About as good: ", best),
      ]);
    }
    board.point(turn.mistake && !hidden ? turn.best : turn.move);
  }

  /** The panel beside the board. */
  #teach(turn, hidden) {
    const board = this.#board;
    const [verdict, detail] = verdictOn(turn);
    const rival = board.label({ parts: turn.best_parts, words: turn.best_words });
    const compare = button("Compare…", () => openComparison(board, turn.best, turn.move));
    const choice = board.view.moves.length > 1;
    fill(
      this.#lesson,
      h(
        "div.row.spread.small",
        h("h2", `Move ${turn.number}: ${verdict}`),
        !hidden && choice && compare,
      ),
      h("p", detail),
      turn.uncertain && turn.best !== turn.move && h("p", h("b", "Perhaps better: "), rival),
      turn.mistake && !hidden && explanation(turn, board),
    );
  }

  #reveal(turn) {
    return button("Show the answer", () => this.#answer(turn));
  }

  #answer(turn, praise = "") {
    this.#answered.add(turn.number);
    this.#tell(turn, praise);
    this.#lesson.scrollIntoView({ block: "nearest" });
  }

  #retry(turn, message) {
    const board = this.#board;
    board.point();
    board.offer([h("b", message), " ", this.#reveal(turn)], async (move) => {
      const verdict = await judge(board, turn, move);
      if (verdict?.solved) this.#answer(turn, verdict.words);
      else if (verdict) this.#retry(turn, `${verdict.words} Try another.`);
    });
  }
}

/** A review that the first release left in the browser has no margins. */
const lossOf = ({ loss, margin }) => (margin == null ? points(loss) : withMargin(loss, margin));

function verdictOn(turn) {
  const loss = `${lossOf(turn)} points of win chance`;
  if (turn.mistake) return ["a mistake", `It gives up ${loss}.`];
  if (turn.uncertain)
    return ["uncertain", `It may give up ${loss}. A deeper review may settle it.`];
  if (turn.best !== turn.move)
    return ["sound", `It gives up ${loss}, too little to call a mistake.`];
  const doubt =
    turn.margin > 0 ? `, though one may be up to ${points(turn.margin)} points ahead` : "";
  return ["sound", `No better move was found${doubt}.`];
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
    turn.uncertain && h("span.verdict", doubtMark(), signed(-turn.loss)),
    (turn.mistake || turn.uncertain) &&
      turn.margin < 1 &&
      h("span.verdict.faint", `± ${points(turn.margin)}`),
  );
}

/** Scrolls the row's own list, and never the page. */
function centre(row) {
  const list = row?.closest("ol");
  if (list) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}
