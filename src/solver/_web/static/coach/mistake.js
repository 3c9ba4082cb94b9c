// Explains a mistake, in a review or a puzzle: one reason, the two lines, and the rest in a fold.

import { button } from "../controls.js";
import { h } from "../dom.js";
import { openComparison } from "./compare.js";
import { fold, paragraphs, reasonParagraph, sketchBest, typeset } from "./findings.js";
import { openLines } from "./line.js";

/**
 * @param {Server.GradeView} grade
 * @param {NamedView} board
 * @param {Content} action one more button
 */
export function explainMistake(grade, board, action) {
  const { better_line, played_line, reasons, spots } = grade;
  const lines = [
    { title: "The better line", line: better_line },
    { title: "After the mistake", line: played_line },
  ].flatMap(({ title, line }) => (line ? { title, line } : []));
  const lineButtons = lines.map(({ title }, first) =>
    button(title, () => openLines(board, lines, { first, reasons, spots })),
  );
  const compare = button("Compare…", () => openComparison(board, grade, grade.move));
  return h(
    "div.insight",
    h("p", h("b", "Better: "), sketchBest(grade, board)),
    reasonParagraph(h("b", "Why:"), reasons, board),
    h("div.row.small", lineButtons, compare, action),
    fold(
      "Details",
      h("p", typeset(grade.verdict_words)),
      paragraphs([...grade.details, ...grade.outlook], board),
    ),
  );
}
