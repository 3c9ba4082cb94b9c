// The final scores: where each player's points came from, and what settled a tie.

import { h } from "../dom.js";
import { capital, listed } from "../words.js";
import { badge } from "./pieces.js";

/**
 * @param {Server.View} view
 * @param {string[]} names
 */
export function scoreSheet({ sheet, winners }, names) {
  const columns = [...new Set(sheet.scores.flatMap(({ parts }) => Object.keys(parts)))];
  const headings = ["Final score", ...columns.map(capital), "Total"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  const rows = sheet.scores.map(({ points, parts }, index) =>
    h(
      "tr",
      { class: winners?.includes(index + 1) && "winner" },
      h("th", { scope: "row" }, badge(index + 1), " ", names[index]),
      columns.map((part) => h("td", parts[part] ?? 0)),
      h("td", h("b", points)),
    ),
  );
  const tieBreaks = sheet.tie_breaks.map(({ rule, seats, counts }, order) => {
    const bySeat = seats.map((seat, index) => `${names[seat - 1]} (${counts[index]})`);
    return h("p", `${order ? "Then" : "Tie-break,"} by ${rule}: ${listed(bySeat)}.`);
  });
  const table = h("table", h("tr", headings), rows);
  return h("section.panel.sheet", { "aria-label": "Final score" }, table, tieBreaks);
}
