// A dialog for picking a card or a noble by its picture.

import { button, dialog } from "../../controls.js";
import { h } from "../../dom.js";
import { cardBack, cardFace, cardWords, nobleFace, nobleWords } from "./cards.js";
import { catalogue } from "./catalogue.js";
import { draftOf, inUse } from "./draft.js";

export const cardLook = (card) =>
  card.name
    ? { kind: "card", words: cardWords(card), picture: cardFace(card) }
    : { kind: "card", words: `An unseen level ${card.level} card`, picture: cardBack(card.level) };

export const nobleLook = (noble) => ({
  kind: "noble",
  words: nobleWords(noble),
  picture: nobleFace(noble),
});

export function pieceButton(piece, look, action) {
  const { kind, words, picture } = look(piece);
  return button(picture, action, { class: kind, "aria-label": words, "data-name": piece.name });
}

/** Resolves to a piece, or to null for the button `none`. Cancelling throws AbortError. */
export function pick(title, pieces, look, none) {
  return new Promise((resolve, reject) => {
    const element = dialog(title, (close) => {
      const choose = (piece) => () => {
        resolve(piece);
        close();
      };
      const offers = pieces.map((piece) => pieceButton(piece, look, choose(piece)));
      return [h("div.row.gallery", offers), h("div.row", button(none, choose(null)))];
    });
    element.addEventListener("close", () => reject(new DOMException("Cancelled", "AbortError")));
  });
}

/** A blind reserve never waits for chance, so its card is asked for before it is played. */
export async function secretDraw(parts, view) {
  if (parts.action !== "reserve" || parts.source !== "deck") return null;
  const draft = draftOf(view);
  const seen = new Set([...inUse(draft), ...draft.gone]);
  const unseen = (await catalogue()).cards.filter(
    ({ level, name }) => level === parts.level && !seen.has(name),
  );
  const card = await pick("Which card was it?", unseen, cardLook, "I did not see it");
  return card && `draw ${card.name}`;
}
