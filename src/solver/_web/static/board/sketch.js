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
export const sketchSentence = ({ spans }, view, names) =>
  h(
    "span.sentence",
    spans.map(({ text, seat, prize }) => {
      if (prize) return sketchPrize(prize, view);
      return seat ? thirdPerson(names, seat) : text;
    }),
  );

/**
 * The verbs around a name are in the third person, which "You" would not agree with.
 * @param {string[]} names
 * @param {number} seat
 */
const thirdPerson = (names, seat) =>
  h("span.clause", badge(seat), names[seat - 1] === "You" ? "your side" : names[seat - 1]);
