// Lets the user pick a card or a noble from those in the box.

import { ask } from "../../api.js";
import { button, dialog } from "../../controls.js";
import { h } from "../../dom.js";
import { cardWords, costs, gemIcon, nobleFace, nobleWords } from "./cards.js";
import { namesInUse, tableOf } from "./draft.js";
import { CARD_COLOURS, coloursIn, total } from "./gems.js";

/** @typedef {{ cards: Splendor.Card[], nobles: Splendor.Noble[] }} Catalogue */

/**
 * @param {Splendor.Card} a
 * @param {Splendor.Card} b
 */
const byPointsThenCost = (a, b) =>
  a.points - b.points ||
  coloursIn(a.cost).length - coloursIn(b.cost).length ||
  total(a.cost) - total(b.cost);

/**
 * A card's face, so small that a whole deck fits a phone.
 * @param {Splendor.Card} card
 */
export const tileFace = ({ bonus, points, cost }) => [
  h(`span.band.${bonus}`, h("b", points || ""), gemIcon(bonus)),
  costs(cost),
];

/**
 * A column for each colour, with the points rising.
 * @param {Splendor.Card[]} cards
 * @param {(card: Splendor.Card) => unknown} onPick
 * @param {Set<string>} [used] shown but disabled, so that the other cards keep their places
 */
export function cardFinder(cards, onPick, used = new Set()) {
  /** @param {Splendor.Card} card */
  const tile = (card) =>
    button(tileFace(card), () => onPick(card), {
      class: "tile",
      "aria-label": cardWords(card),
      "data-name": card.name,
      disabled: used.has(card.name),
    });
  const columns = CARD_COLOURS.map((colour) => {
    const column = cards.filter(({ bonus }) => bonus === colour).sort(byPointsThenCost);
    return h("div", { role: "group", "aria-label": `${colour} cards` }, column.map(tile));
  });
  return h("div.finder", columns);
}

/**
 * @param {Splendor.Noble[]} nobles
 * @param {(noble: Splendor.Noble) => unknown} onPick
 * @param {Set<string>} used
 */
export function nobleFinder(nobles, onPick, used) {
  const sorted = nobles.toSorted((a, b) => coloursIn(a.needs).length - coloursIn(b.needs).length);
  const tiles = sorted.map((noble) =>
    button(nobleFace(noble), () => onPick(noble), {
      class: "noble",
      "aria-label": nobleWords(noble),
      "data-name": noble.name,
      disabled: used.has(noble.name),
    }),
  );
  return h("div.noble-finder", tiles);
}

/**
 * A blind reserve never waits for chance, so its card is asked for before it is played.
 * @param {Splendor.Parts} parts
 * @param {Splendor.View} view
 * @returns {Promise<string | null>} the draw's notation, or null if there is none to give
 */
export async function secretDraw(parts, view) {
  if (parts.action !== "reserve" || parts.source !== "deck") return null;
  const table = tableOf(view.board);
  const seen = new Set([...namesInUse(table), ...table.gone]);
  const { pieces } = await ask("catalogue", { position: view.text, players: view.scores.length });
  const cards = /** @type {Catalogue} */ (pieces).cards.filter(
    ({ level }) => level === parts.level,
  );
  return new Promise((resolve, reject) => {
    const element = dialog("Which card was it?", (close) => {
      /** @param {Splendor.Card | null} card */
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
