// Win chances through a game, with its mistakes and its swings of luck.

import { badge } from "../board/pieces.js";
import { signedPercent } from "../coach/findings.js";
import { h, svg } from "../dom.js";
import { closestTarget } from "../presses.js";
import { percent } from "../words.js";

const NOTABLE_LUCK = 0.05;
const DASHES = ["none", "7 4", "2 3", "10 3 2 3", "4 6", "14 5"];
// Chess's signs, so that the grades differ by more than colour.
const SIGNS = { best: "!", good: "", inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {Server.TurnView} turn */
export const isLucky = (turn) => Math.abs(turn.luck) >= NOTABLE_LUCK;

/** @param {number} luck */
export const luckMark = (luck) => h("span.mark.luck", h("span", luck < 0 ? "−" : "+"));

/**
 * The sign of a mistake, of a loss too uncertain to call, or of a hard find. Others have none.
 * @param {Server.GradeView} grade
 */
export function gradeMark({ grade, grade_words, mistake, uncertain, hard_find }) {
  const label = { role: "img", "aria-label": grade_words };
  if (uncertain) return h("span.mark.uncertain", label, "~");
  if (hard_find) return h("span.mark.hard-find", label, SIGNS.best);
  return mistake && h(`span.mark.${grade}`, label, SIGNS[grade]);
}

/** @type {(seat: number, points: string) => SVGElement} */
const line = (seat, points) =>
  svg(`polyline.seat-${seat + 1}`, { points, "stroke-dasharray": DASHES[seat] });

/**
 * @param {Server.ReviewView} review
 * @param {(step: number) => unknown} onStep
 * @returns {[element: HTMLElement, moveCursor: (step: number) => void]}
 */
export function graph(review, onStep) {
  const { names } = review;
  const wins = [...review.turns.map((turn) => turn.win), review.ledger.result];
  const last = Math.max(review.turns.length, 1);
  // Luck is drawn where it left the chances, and opens the move that it came with.
  const marks = review.turns.map((turn, step) => {
    /** @type {(at: number, title: string, symbol: Content) => HTMLElement} */
    const mark = (at, title, symbol) => {
      const place = { "--x": at / last, "--y": wins[at][turn.seat - 1] };
      return h("span.placed", { title, "data-step": step, ...place }, symbol);
    };
    const sign = gradeMark(turn);
    return [
      isLucky(turn) && mark(step + 1, `Luck ${signedPercent(turn.luck, 0)}`, luckMark(turn.luck)),
      sign &&
        mark(step, `${turn.grade_words}${turn.mistake ? `: ${percent(turn.loss)}` : ""}`, sign),
    ];
  });
  const cursor = h("div.cursor");
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const marked = closestTarget(event, "[data-step]")?.getAttribute("data-step");
    onStep(marked ? Number(marked) : Math.round(((event.clientX - left) / width) * last));
  };
  const plot = h(
    "div.plot",
    { role: "img", "aria-label": "Win chances, move by move", onclick },
    svg(
      "svg",
      { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
      names.map((_, seat) =>
        line(seat, wins.map((win, step) => `${step},${1 - win[seat]}`).join(" ")),
      ),
    ),
    cursor,
    marks,
  );
  const byLoss = review.turns.filter(gradeMark).toSorted((a, b) => a.loss - b.loss);
  const examples = new Map(byLoss.map((turn) => [turn.grade_words.toLowerCase(), turn]));
  /** @type {(name: string, seat: number) => HTMLElement} */
  const key = (name, seat) =>
    h("span", svg("svg", { viewBox: "0 0 24 8" }, line(seat, "0,4 24,4")), badge(seat + 1), name);
  const element = h(
    "section.panel.graph",
    h("div.axis", h("small", "100%"), h("small", "50%"), h("small", "0%")),
    plot,
    h(
      "div.legend",
      names.map(key),
      [...examples].map(([words, turn]) => h("span", gradeMark(turn), words)),
      h("span", luckMark(1), "luck"),
    ),
  );
  return [element, (step) => cursor.style.setProperty("--x", String(step / last))];
}
