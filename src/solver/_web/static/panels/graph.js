// Win chances through a game, with its mistakes and its swings of luck.

import { badge } from "../board/pieces.js";
import { typeset } from "../coach/findings.js";
import { h, svg } from "../dom.js";

const NOTABLE_LUCK = 0.05;
const DASHES = ["none", "7 4", "2 3", "10 3 2 3", "4 6", "14 5"];

export const isLucky = (turn) => Math.abs(turn.luck) >= NOTABLE_LUCK;
export const mistakeMark = () => h("span.mark.mistake", "?");
export const doubtMark = () => h("span.mark.uncertain", "~");
export const luckMark = (luck) => h("span.mark.luck", h("span", luck < 0 ? "−" : "+"));

const line = (seat, points) =>
  svg(`polyline.seat-${seat + 1}`, { points, "stroke-dasharray": DASHES[seat] });

/** Returns the element, and a function that moves its cursor to a step. */
export function graph(review, names, onStep) {
  const wins = [...review.turns.map((turn) => turn.win), review.ledger.result];
  const last = Math.max(review.turns.length, 1);
  // Luck is drawn where it left the chances, and opens the move that it came with.
  const marks = review.turns.map((turn, step) => {
    const mark = (at, title, symbol) => {
      const place = { "--x": at / last, "--y": wins[at][turn.seat - 1] };
      return h("span.placed", { title, "data-step": step, ...place }, symbol);
    };
    return [
      isLucky(turn) && mark(step + 1, `Luck ${typeset(turn.luck_words)}`, luckMark(turn.luck)),
      turn.mistake && mark(step, `Mistake: ${typeset(turn.loss_words)}`, mistakeMark()),
      turn.uncertain && mark(step, "Too uncertain to call", doubtMark()),
    ];
  });
  const cursor = h("div.cursor");
  const onclick = ({ clientX, target }) => {
    const { left, width } = plot.getBoundingClientRect();
    const marked = target.closest("[data-step]")?.dataset.step;
    onStep(marked ? Number(marked) : Math.round(((clientX - left) / width) * last));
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
  const key = (name, seat) =>
    h("span", svg("svg", { viewBox: "0 0 24 8" }, line(seat, "0,4 24,4")), badge(seat + 1), name);
  const element = h(
    "section.panel.graph",
    h("div.axis", h("small", "100%"), h("small", "50%"), h("small", "0%")),
    plot,
    h(
      "div.legend",
      names.map(key),
      h("span", mistakeMark(), "mistake"),
      review.turns.some((turn) => turn.uncertain) && h("span", doubtMark(), "uncertain"),
      h("span", luckMark(1), "luck"),
    ),
  );
  return [element, (step) => cursor.style.setProperty("--x", step / last)];
}
