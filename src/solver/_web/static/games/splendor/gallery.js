// Finds a card by its colour and points: a column for each colour, with the points rising.

import { button, dialog } from "../../controls.js";
import { h } from "../../dom.js";
import { cardWords, costs, gemOf, nobleFace, nobleWords } from "./cards.js";
import { catalogue } from "./catalogue.js";
import { draftOf, inUse } from "./draft.js";
import { COLOURS, LETTERS } from "./notation.js";

const total = (gems) => Object.values(gems).reduce((sum, count) => sum + count, 0);
const sorts = (gems) => Object.keys(gems).length;
const byWorth = (a, b) =>
  a.points - b.points || sorts(a.cost) - sorts(b.cost) || total(a.cost) - total(b.cost);

/** A card so small that a whole deck fits a phone. */
export const tileFace = ({ bonus, points, cost }) => [
  h(`span.band.${COLOURS[bonus]}`, h("b", points || ""), gemOf(bonus)),
  costs(cost),
];

const offer = (kind, words, face, piece, onPick, used) =>
  button(face, () => onPick(piece), {
    class: kind,
    "aria-label": words,
    "data-name": piece.name,
    disabled: used.has(piece.name),
  });

/** The cards named in `used` keep their places, so that no other moves under a thumb. */
export function cardFinder(cards, onPick, used = new Set()) {
  const column = (letter) =>
    h(
      "div",
      { role: "group", "aria-label": `${COLOURS[letter]} cards` },
      cards
        .filter(({ bonus }) => bonus === letter)
        .sort(byWorth)
        .map((card) => offer("tile", cardWords(card), tileFace(card), card, onPick, used)),
    );
  return h("div.finder", LETTERS.slice(0, -1).map(column));
}

export const nobleFinder = (nobles, onPick, used) =>
  h(
    "div.noble-finder",
    nobles
      .toSorted((a, b) => sorts(a.cost) - sorts(b.cost))
      .map((noble) => offer("noble", nobleWords(noble), nobleFace(noble), noble, onPick, used)),
  );

/** A blind reserve never waits for chance, so its card is asked for before it is played. */
export async function secretDraw(parts, view) {
  if (parts.action !== "reserve" || parts.source !== "deck") return null;
  const draft = draftOf(view);
  const seen = new Set([...inUse(draft), ...draft.gone]);
  const cards = (await catalogue()).cards.filter(({ level }) => level === parts.level);
  return new Promise((resolve, reject) => {
    const element = dialog("Which card was it?", (close) => {
      const choose = (card) => {
        resolve(card && `draw ${card.name}`);
        close();
      };
      const unseen = button("I did not see it", () => choose(null));
      return [cardFinder(cards, choose, seen), h("div.row", unseen)];
    });
    element.classList.add("picker");
    element.addEventListener("close", () => reject(new DOMException("Cancelled", "AbortError")));
  });
}
