// Lays out the coach's sentences and figures. Their wording is the library's.

import { sketch, sketchSentence } from "../board/sketch.js";
import { h } from "../dom.js";

/**
 * The library writes ASCII, for terminals. This gives "-2.0 +/- 1.5" its proper signs.
 * @param {string} text
 */
export const typeset = (text) =>
  text.replaceAll("+/- ", "±\u00a0").replace(/(?<![^\s(])-(?=\d)/g, "−");

/**
 * One sentence, without its heading.
 * @param {Server.SentenceView} sentence
 * @param {NamedView} board
 */
export function sentence({ spans }, { view, names }) {
  const typesetSpans = spans.map((span) => ({ ...span, text: typeset(span.text) }));
  return sketchSentence({ spans: typesetSpans }, view, names);
}

/**
 * A paragraph for each sentence, under its heading.
 * @param {Server.SentenceView[]} sentences
 * @param {NamedView} board
 */
export const paragraphs = (sentences, board) =>
  sentences.map((each) =>
    h("p", each.heading && h("b", `${each.heading}: `), sentence(each, board)),
  );

/**
 * The reasons for a move, as one paragraph.
 * @param {Content} lead
 * @param {Server.SentenceView[]} reasons
 * @param {NamedView} board
 */
export const reasonParagraph = (lead, reasons, board) =>
  reasons.length > 0 &&
  h(
    "p.reason",
    lead,
    reasons.map((reason) => [" ", sentence(reason, board)]),
  );

/**
 * Why the best move beats the next best, and what follows from it.
 * @param {Server.Insight} insight
 * @param {NamedView} board
 */
export function explainBest({ runner_up, too_close, reasons, outlook }, board) {
  const other = runner_up && sketch(runner_up, board.view);
  const lead = too_close
    ? [h("b", "Too close to call"), " against ", other, "."]
    : [h("b", "Why"), ", against ", other, ":"];
  return h("div.insight", reasonParagraph(lead, reasons, board), paragraphs(outlook, board));
}

/**
 * @param {Server.GradeView} grade
 * @param {NamedView} board
 */
export const sketchBest = ({ best_parts, best_words }, { view }) =>
  sketch({ parts: best_parts, words: best_words }, view);

/**
 * The better move, what favours it, the threat and the plan.
 * @param {Server.GradeView} grade
 * @param {NamedView} board
 */
export const explainMistake = (grade, board) =>
  h(
    "div.insight",
    h("p", h("b", "Better: "), sketchBest(grade, board)),
    reasonParagraph(h("b", "Why:"), grade.reasons, board),
    paragraphs(grade.outlook, board),
  );
