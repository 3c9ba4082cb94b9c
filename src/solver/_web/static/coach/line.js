// A dialog that steps through a line of play on a board of its own, with the running score.

import { ask } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { sketch, sketchDraws } from "../board/sketch.js";
import { attempt, button, dialog, enable, radios } from "../controls.js";
import { fill, h } from "../dom.js";
import { stepsForKey } from "../presses.js";
import { outcome } from "../words.js";
import { reasonParagraph } from "./findings.js";

/** @typedef {{ title: string, line: Server.ContinuationView }} TitledLine */
/** @typedef {Server.PlayedStep & Server.StepView} Step */

/**
 * @typedef {object} LineOptions
 * @property {number} [first] the index of the line to show first
 * @property {Server.SentenceView[]} [reasons]
 * @property {Server.SpotView[]} [spots] what the reasons are about
 */

/**
 * The buttons for the previous move and the next.
 * @param {number} step
 * @param {number} last
 * @param {(step: number) => unknown} goTo
 */
export function steppers(step, last, goTo) {
  /** @type {(symbol: string, name: string, to: number) => HTMLElement} */
  const stepper = (symbol, name, to) =>
    enable(
      button(symbol, () => goTo(to), { "aria-label": name }),
      to >= 0 && to <= last,
    );
  return h(
    "div.row.steppers",
    stepper("‹", "Previous move", step - 1),
    stepper("›", "Next move", step + 1),
  );
}

/**
 * Scrolls the row's own list, and never the page.
 * @param {HTMLElement[]} rows
 * @param {number} step the index of the row that becomes the current one
 */
export function markCurrentRow(rows, step) {
  for (const [index, row] of rows.entries()) row.ariaCurrent = index === step ? "step" : null;
  const row = rows[step];
  const list = row?.closest("ol");
  if (row && list) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}

/**
 * A report has no continuations, which would slow the search, so this asks for one.
 * @param {NamedView} board
 * @param {Server.RankedMoveView} ranked
 */
export async function openRankedLine({ view, names }, { line, nodes, proven }) {
  const continuation = await ask("continuation", { position: view.text, line, nodes, proven });
  await openLines({ view, names }, [{ title: "The line", line: continuation }]);
}

/**
 * @param {NamedView} board with the position in which the lines begin
 * @param {TitledLine[]} lines
 * @param {LineOptions} [options]
 */
export async function openLines({ view, names }, lines, options = {}) {
  const played = await Promise.all(lines.map(({ line }) => playLine(line, view)));
  const titles = lines.map(({ title }) => title);
  new LineDialog({ view, names }, titles, played, options).open(options.first ?? 0);
}

/**
 * @param {Server.ContinuationView} line
 * @param {Server.View} start
 * @returns {Promise<Step[]>}
 */
async function playLine(line, start) {
  const steps = await ask("line_steps", { position: line.start, lines: line.lines });
  // The server is given only the line, so the nobles that were won before it are added here.
  for (const { view } of steps) {
    for (const [index, score] of view.sheet.scores.entries()) {
      score.nobles.unshift(...start.sheet.scores[index].nobles);
    }
  }
  return steps.map((step, index) => ({ ...step, example: line.steps[index].example }));
}

class LineDialog {
  #board = new BoardWidget();
  #list = h("ol.turns", { "aria-label": "Moves of the line" });
  /** @type {Step[]} */
  #steps = [];
  #played = 0; // how many of the steps the board shows
  /** @type {HTMLElement[]} */
  #rows = [];

  /**
   * @param {NamedView} start
   * @param {string[]} titles
   * @param {Step[][]} lines
   * @param {LineOptions} options
   */
  constructor(start, titles, lines, { reasons = [], spots = [] }) {
    this.start = start;
    this.titles = titles;
    this.lines = lines;
    this.reasons = reasons;
    this.spots = spots;
  }

  /** @param {number} first the index of the line to show */
  open(first) {
    const choices = this.titles.map((title, index) => /** @type {const} */ ([index, title]));
    const choice = choices.length > 1 && radios("Line", choices, first, (to) => this.#choose(to));
    const reason = reasonParagraph(h("b", "Why:"), this.reasons, this.start);
    const side = h(
      "div.stack",
      h("div.stack.line-head", choice, h("div.insight", reason)),
      this.#list,
    );
    const element = dialog(
      "Step through",
      () => h("div.split", this.#board.element, side),
      "Close",
    );
    element.classList.add("line-dialog");
    element.addEventListener("keydown", (event) => {
      const steps = stepsForKey(event);
      if (!steps) return;
      event.preventDefault();
      attempt(() => this.#show(this.#played + steps));
    });
    this.#choose(first);
    this.#board.focusPrompt();
  }

  /** @param {number} index of the line */
  #choose(index) {
    this.#steps = this.lines[index];
    /** @type {(played: number, scores: number[], seat: number | null, ...what: Content[]) => HTMLElement} */
    const row = (played, scores, seat, ...what) =>
      h(
        "button",
        { type: "button", onclick: () => this.#show(played) },
        seat && badge(seat),
        h("span.what", what),
        h("b.running-score", scores.join("–")),
      );
    this.#rows = [
      row(0, this.start.view.scores, null, "The position"),
      ...this.#steps.map((step, before) =>
        row(
          before + 1,
          step.view.scores,
          step.seat,
          sketch(step, this.start.view),
          this.#draws(step),
        ),
      ),
    ];
    fill(
      this.#list,
      this.#rows.map((each) => h("li", each)),
    );
    this.#show(0);
  }

  /** @param {number} wanted how many steps to play, which may be out of range */
  #show(wanted) {
    const [board, steps, { names }] = [this.#board, this.#steps, this.start];
    const played = Math.max(0, Math.min(wanted, steps.length));
    const [last, next] = [played > 0 ? steps[played - 1] : undefined, steps.at(played)];
    const view = last?.view ?? this.start.view;
    this.#played = played;
    board.show(view, names);
    board.light(this.spots);
    board.mark("pointed", next ? board.spots(next) : []);
    markCurrentRow(this.#rows, played);
    const end = view.winners ? `${outcome(view.winners, names)}.` : "The line ends here.";
    const scores = names.map((name, index) => `${name}: ${view.scores[index]}`).join(" · ");
    board.say(
      [
        h("span.told", scores),
        last?.example && this.#draws(last),
        next
          ? [h("b", "Next: "), next.seat && badge(next.seat), " ", sketch(next, view)]
          : h("b", end),
      ],
      steppers(played, steps.length, (to) => this.#show(to)),
    );
  }

  /** @param {Step} step */
  #draws({ seat, drawn, example }) {
    const draws = sketchDraws(drawn, seat, this.start.view);
    return drawn.length > 0 && h("small.line-draws", example && h("i", "Example: "), draws);
  }
}
