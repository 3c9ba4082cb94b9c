// A move or a draw as pictures and words, for lists and prompts. Screen readers get it in words.
//
// `move` is what views.view_of_move gives, or at least its `parts`. `view` is any view of the same
// game, and need not list the move: it only says how the game's pieces look.

import { h } from "../dom.js";
import { GAMES } from "../games/games.js";
import { badge } from "./pieces.js";

export const sketch = (move, view) => h("span.sketch", GAMES[view.game].sketch(move.parts, view));

/** The draws that followed a move of `seat`. One that another player made carries their badge. */
export const sketchDraws = (draws, seat, view) =>
  draws.map((draw) =>
    h("span.drawn", draw.drawer && draw.drawer !== seat && badge(draw.drawer), sketch(draw, view)),
  );

export const sketchPrize = (prize, view) => GAMES[view.game].sketchPrize(prize, view);

/** A sentence of the coach, from its `spans`, with seats by name and prizes as pictures. */
export const sketchSentence = ({ spans }, view, names) =>
  h(
    "span.sentence",
    spans.map(({ text, seat, prize }) => {
      if (prize) return sketchPrize(prize, view);
      return seat ? thirdPerson(names, seat) : text;
    }),
  );

/** The verbs around a name are in the third person, which "You" would not agree with. */
const thirdPerson = (names, seat) =>
  h("span.clause", badge(seat), names[seat - 1] === "You" ? "your side" : names[seat - 1]);
