// Moves, draws and the coach's sentences as small pictures and words, for lists and prompts.
//
// Each function takes any view of the same game, which only says how the game's pieces look.

import { h } from "../dom.js";
import { gameModule } from "../games/games.js";
import { badge } from "./pieces.js";

/**
 * @param {Pick<Server.MoveView, "parts" | "words">} move
 * @param {Server.View} view
 */
export const sketch = (move, view) =>
  h("span.sketch", gameModule(view.game).sketch(move.parts, view, move.words));

/**
 * The draws that followed a move. One from another player's dice or bag has that player's badge.
 * @param {Server.MoveView[]} draws
 * @param {number | null} seat the seat that made the move
 * @param {Server.View} view
 */
export const sketchDraws = (draws, seat, view) =>
  draws.map((draw) => {
    const owner = gameModule(view.game).isOwnDraw?.(draw.parts) && draw.mover;
    return h("span.drawn", owner && owner !== seat && badge(owner), sketch(draw, view));
  });

/**
 * @param {Prize} prize
 * @param {Server.View} view
 */
export const sketchPrize = (prize, view) => gameModule(view.game).sketchPrize(prize, view);

/**
 * A sentence of the coach, with seats by name and prizes as pictures.
 * @param {Pick<Server.SentenceView, "spans">} sentence
 * @param {Server.View} view
 * @param {string[]} names
 */
export function sketchSentence({ spans }, view, names) {
  /** @param {number} index */
  const markAfter = (index) =>
    (spans[index]?.prize && spans[index + 1]?.text.match(/^[.,;:]/)?.[0]) || "";
  const parts = spans.map(({ text, seat, prize }, index) => {
    // A line may break after a picture, which would leave its full stop alone on the next.
    if (prize) return h("span.unbroken", h("span", sketchPrize(prize, view)), markAfter(index));
    return seat ? seatName(text, seat, names) : text.slice(markAfter(index - 1).length);
  });
  return h("span.sentence", parts);
}

/**
 * The library has made the verbs agree with its own word for a seat: "you", or else a name.
 * @param {string} text the library's word
 * @param {number} seat
 * @param {string[]} names
 */
function seatName(text, seat, names) {
  if (/^your?$/i.test(text)) return text;
  const name = names[seat - 1];
  return h("span.clause", badge(seat), name === "You" ? "your side" : name);
}
