// Judges a second try at a position where a move was graded, in a review or a puzzle.

import { think } from "../api.js";
import { h } from "../dom.js";
import { typeset } from "./findings.js";

/** @typedef {{ solved: boolean | null, words: string }} Judgement null if the search cannot tell */

/**
 * Gives null if the board has moved to another position meanwhile.
 * @param {import("../board/board.js").BoardWidget} board
 * @param {Server.GradeView} grade
 * @param {string} move
 * @returns {Promise<Judgement | null>}
 */
export async function judge(board, grade, move) {
  if (move === grade.best) return { solved: true, words: "You found it." };
  if (move === grade.move) return { solved: false, words: "That is the move that was played." };
  const { view } = board;
  board.say(h("span.thinking", "Checking"));
  const verdict = await think("retry", { position: view.text, move, best: grade.best });
  if (board.view !== view) return null;
  const solved = verdict.uncertain ? null : verdict.sound;
  return { solved, words: typeset(verdict.verdict_words) };
}
