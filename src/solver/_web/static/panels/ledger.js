// A review's sums: where each seat's result came from, and the costliest decisions.

import { badge } from "../board/pieces.js";
import { typeset } from "../coach/findings.js";
import { button } from "../controls.js";
import { h } from "../dom.js";

export function ledger({ start, errors, luck, residue, result }, names) {
  const row = (title, shares) =>
    h(
      "tr",
      h("th", { scope: "row" }, title),
      shares.map((share) => h("td", typeset(share))),
    );
  const seats = names.map((name, seat) =>
    h("th", { scope: "col", "aria-label": name }, badge(seat + 1)),
  );
  return h(
    "table.ledger",
    h("thead", h("tr", h("th", { scope: "col" }, "Win chance, %"), seats)),
    h(
      "tbody",
      row("At the start", start),
      errors.map((shares, seat) => row(["Errors by ", badge(seat + 1)], shares)),
      row("Luck", luck),
      row("Unexplained", residue),
    ),
    h("tfoot", row("Result", result)),
  );
}

export function costliest(review, onStep) {
  const jump = (number) =>
    button([`#${number}`, h("small", typeset(review.turns[number - 1].loss_words))], () =>
      onStep(number - 1),
    );
  return review.costliest.map((numbers, seat) =>
    h("div.row.costliest", badge(seat + 1), numbers.length ? numbers.map(jump) : "No mistakes"),
  );
}
