// Judges a second try at a position where a move was graded, in a review or a puzzle.

import { think } from "../api.js";
import { h } from "../dom.js";
import { percent } from "../words.js";

/**
 * @typedef {object} Judgement
 * @property {boolean | null} solved null if the search cannot tell
 * @property {string} words
 * @property {Server.GradeView} [grade] of the move that was tried, unless it is the best
 */

/**
 * Gives null if the board has moved to another position meanwhile.
 * @param {import("../board/board.js").BoardWidget} board
 * @param {Server.GradeView} grade
 * @param {string} move
 * @returns {Promise<Judgement | null>}
 */
export async function judge(board, grade, move) {
  if (move === grade.best) return { solved: true, words: "You found it." };
  if (move === grade.move)
    return { solved: false, words: "That is the move that was played.", grade };
  const { view, names } = board;
  board.say(h("span.thinking", "Checking"));
  const request = { position: view.text, names, move, best: grade.best, grade: grade.id };
  const tried = await think("retry", request);
  if (board.view !== view) return null;
  const words = tried.mistake
    ? `${tried.grade_words}. Cost: ${percent(tried.loss)}.`
    : `${tried.grade_words}.`;
  return { solved: tried.uncertain ? null : tried.sound, words, grade: tried };
}
