// The coach's sentences and figures, as the page shows them.

import { sketch, sketchSentence } from "../board/sketch.js";
import { h } from "../dom.js";

/** A share of the win, in points out of 100. */
export const points = (share) => (100 * share).toFixed(1);

/** A margin of 1 says that too little was searched. */
export const withMargin = (share, margin) =>
  margin < 1 ? `${points(share)} ± ${points(margin)}` : `${points(share)} ± ?`;

/** One sentence, without its heading. `board` has a `view` and `names`. */
export function drawn({ spans }, { view, names }) {
  const typeset = spans.map((span) => ({
    ...span,
    text: span.text.replaceAll("+/- ", "±\u00a0"),
  }));
  return sketchSentence({ spans: typeset }, view, names);
}

/** A paragraph for each sentence. */
export const paragraphs = (sentences, board) =>
  sentences.map((one) => h("p", one.heading && h("b", `${one.heading}: `), drawn(one, board)));

/** The sentences of a reason, as one paragraph. */
export const reason = (lead, sentences, board) =>
  sentences.length > 0 &&
  h(
    "p.reason",
    lead,
    sentences.map((one) => [" ", drawn(one, board)]),
  );

/** Why the best move beats the next best, and what follows from it. */
export function insight({ runner_up, too_close, reasons, outlook }, board) {
  const other = runner_up && sketch(runner_up, board.view);
  const lead = too_close
    ? [h("b", "Too close to call"), " against ", other, "."]
    : [h("b", "Why"), ", against ", other, ":"];
  return h("div.insight", reason(lead, reasons, board), paragraphs(outlook, board));
}

/** For a mistake: what favours the better move, the threat and the plan. */
export function explanation(grade, board) {
  const { best_parts, best_words, reasons, outlook = [] } = grade;
  return h(
    "div.insight",
    h("p", h("b", "Better: "), board.label({ parts: best_parts, words: best_words })),
    // A review that the first release left in the browser has only its text.
    reasons ? reason(h("b", "Why:"), reasons, board) : h("p", grade.reason),
    paragraphs(outlook, board),
  );
}
