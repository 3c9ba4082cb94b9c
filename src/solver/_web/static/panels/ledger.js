// A review's sums: where each seat's result came from, and the costliest decisions.

import { badge } from "../board/pieces.js";
import { signedPercent } from "../coach/findings.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { percent } from "../words.js";
import { gradeMark } from "./graph.js";

/**
 * @param {Server.LedgerView} ledger
 * @param {string[]} names
 */
export function ledger({ start, errors, luck, residue, result }, names) {
  /** @type {(title: Content, shares: number[], format?: typeof percent) => HTMLElement} */
  const row = (title, shares, format = signedPercent) =>
    h(
      "tr",
      h("th", { scope: "row" }, title),
      shares.map((share) => h("td", format(share, 1))),
    );
  const seats = names.map((name, seat) =>
    h("th", { scope: "col", "aria-label": name }, badge(seat + 1)),
  );
  return h(
    "table.ledger",
    h("thead", h("tr", h("th", { scope: "col" }, "Win chance"), seats)),
    h(
      "tbody",
      row("At the start", start, percent),
      errors.map((shares, seat) => row(["Errors by ", badge(seat + 1)], shares)),
      row("Luck", luck),
      row("Unexplained", residue),
    ),
    h("tfoot", row("Result", result, percent)),
  );
}

/**
 * @param {Server.ReviewView} review
 * @param {(step: number) => unknown} onStep
 */
export function costliest(review, onStep) {
  /** @param {number} number */
  const jump = (number) => {
    const turn = review.turns[number - 1];
    return button([gradeMark(turn), `#${number}`, h("small", percent(turn.loss))], () =>
      onStep(number - 1),
    );
  };
  return review.costliest.map((numbers, seat) =>
    h("div.row.costliest", badge(seat + 1), numbers.length ? numbers.map(jump) : "No mistakes"),
  );
}
