// The final scores: where each player's points came from, and what settled a tie.

import { h } from "../dom.js";
import { capital, listed } from "../words.js";
import { badge } from "./pieces.js";

export function scoreSheet({ sheet, winners }, names) {
  const columns = [...new Set(sheet.scores.flatMap(({ parts }) => Object.keys(parts)))];
  const row = ({ points, parts }, at) =>
    h(
      "tr",
      { class: winners.includes(at + 1) && "winner" },
      h("th", { scope: "row" }, badge(at + 1), " ", names[at]),
      columns.map((part) => h("td", parts[part] ?? 0)),
      h("td", h("b", points)),
    );
  const tieBreak = ({ rule, seats, counts }, at) => {
    const each = seats.map((seat, place) => `${names[seat - 1]} ${counts[place]}`);
    return h("p", `${at ? "Then" : "Tie-break,"} by ${rule}: ${listed(each)}.`);
  };
  const headings = ["Final score", ...columns.map(capital), "Total"];
  return h(
    "section.panel.sheet",
    { "aria-label": "Final score" },
    h(
      "table",
      h(
        "tr",
        headings.map((text) => h("th", { scope: "col" }, text)),
      ),
      sheet.scores.map(row),
    ),
    sheet.tie_breaks.map(tieBreak),
  );
}
