// A second try at a position where a move was graded, in a review or a puzzle.

import { think } from "../api.js";
import { h } from "../dom.js";
import { withMargin } from "./wording.js";

/** Gives `solved` (null if the search cannot say) and `words`, or null if the board moved on. */
export async function judge(board, grade, move) {
  if (move === grade.best) return { solved: true, words: "You found it." };
  if (move === grade.move) return { solved: false, words: "That is the move that was played." };
  const { view } = board;
  board.say(h("span.thinking", "Checking"));
  const asked = { position: view.text, move, best: grade.best };
  const { loss, margin, sound, uncertain } = await think("retry", asked);
  if (board.view !== view) return null;
  const cost = `${withMargin(loss, margin)} points of win chance`;
  if (sound) return { solved: true, words: "Yours is about as good as the best." };
  if (uncertain) return { solved: null, words: `Too uncertain to call: it may give up ${cost}.` };
  return { solved: false, words: `That gives up ${cost}.` };
}
