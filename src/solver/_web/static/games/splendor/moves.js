// Shows a move: on the table, and as a line of pictures.

import { figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { amounts, cardInline, gemRow } from "./cards.js";
import { byLetter, letterOf, tokens } from "./notation.js";

export const cardsOn = ({ rows, seats }) => [
  ...rows.flatMap((row) => row.cards),
  ...seats.flatMap((seat) => seat.reserved),
];

/** A move's card as a scene has it. */
export const faceOf = (card) => ({
  ...card,
  bonus: letterOf(card.bonus),
  cost: byLetter(card.cost),
});

/** The piles, the card or the deck that the action itself touches. */
export function targets({ action, card, level, gems }) {
  if (action === "take") return tokens(gems).map((letter) => `gem:${letter}`);
  return card ? [`card:${card.name}`] : level ? [`deck:L${level}`] : [];
}

export const spots = (parts, view) => [
  ...targets(parts),
  ...tokens(parts.returned).map((letter) => `held:${view.turn}:${letter}`),
  ...(parts.noble ? [`noble:${parts.noble.name}`] : []),
];

export function sketch({ parts, words }, view) {
  const { action, card, source, level, gems, payment, noble } = parts;
  const returned = tokens(parts.returned);
  const least = cardsOn(view.scene).find(({ name }) => name === card?.name)?.payment?.y ?? 0;
  const clause = (word, picture) => h("span.sketch", h("span.faint", word), picture);
  return figure(
    "span.sketch",
    capital(words),
    {},
    h("b", capital(action)),
    action === "take" && gemRow(tokens(gems)),
    card && cardInline(faceOf(card)),
    source === "deck" && `from deck ${level}`,
    payment.gold > least && clause("pay", amounts(byLetter(payment))),
    returned.length > 0 && clause("return", gemRow(returned)),
    noble && clause("noble", amounts(byLetter(noble.needs))),
  );
}
