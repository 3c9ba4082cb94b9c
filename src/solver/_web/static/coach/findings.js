// Lays out the coach's sentences and figures. Their wording is the library's.

import { sketch, sketchSentence } from "../board/sketch.js";
import { h } from "../dom.js";
import { percent } from "../words.js";

/**
 * The library writes ASCII, for terminals. This gives "-2.0 +/- 1.5" its proper signs.
 * @param {string} text
 */
export const typeset = (text) =>
  text.replaceAll("+/- ", "±\u00a0").replace(/(?<![^\s(])-(?=\d)/g, "−");

/**
 * A change of win chance, such as "+3.2%".
 * @param {number} share
 */
export const signedPercent = (share, digits = 1) =>
  (share < 0 ? "−" : "+") + percent(Math.abs(share), digits);

/**
 * The margin of a win chance, such as "± 1.5".
 * @param {number} share
 */
export const margin = (share) => `±\u00a0${(100 * share).toFixed(1)}`;

/**
 * What a reader opens only on purpose, such as statistics and margins.
 * @param {string} label
 * @param {...Content} content
 */
export const fold = (label, ...content) =>
  h("details.fold", h("summary", label), h("div.insight", content));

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
export function explainBest({ runner_up, too_close, reasons, details, outlook }, board) {
  const other = runner_up && sketch(runner_up, board.view);
  const lead = too_close
    ? [h("b", "Too close to call"), " against ", other, "."]
    : [h("b", "Why"), ", against ", other, ":"];
  return h(
    "div.insight",
    reasonParagraph(lead, reasons, board),
    paragraphs(outlook, board),
    details.length > 0 && fold("Details", paragraphs(details, board)),
  );
}

/**
 * @param {Server.GradeView} grade
 * @param {NamedView} board
 */
export const sketchBest = ({ best_parts, best_words }, { view }) =>
  sketch({ parts: best_parts, words: best_words }, view);
