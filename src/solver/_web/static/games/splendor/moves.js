// Shows a move: on the table, and as a line of pictures.

import { clause, figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { amounts, cardInline, gemRow } from "./cards.js";
import { byLetter, inWords, letterOf, tokens } from "./notation.js";

export const HAND = 3;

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

export const nobleInline = ({ needs }) =>
  figure(
    "span.noble-inline",
    `Noble, for ${inWords(byLetter(needs))} cards`,
    {},
    "♛",
    amounts(byLetter(needs)),
  );

/** The piles, the card or the deck that the action itself touches. */
export function targets({ action, card, level, gems }) {
  if (action === "take") return tokens(gems).map((letter) => `gem:${letter}`);
  return card ? [`card:${card.name}`] : level ? [`deck:L${level}`] : [];
}

export const spots = (parts, view) => [
  ...targets(parts),
  ...(view.unseen.some((move) => move.parts === parts) ? [`unseen:${parts.level}`] : []),
  ...tokens(parts.returned).map((letter) => `held:${view.turn}:${letter}`),
  ...(parts.noble ? [`noble:${parts.noble.name}`] : []),
];

export function sketch({ action, card, source, level, slot, gems, payment, returned, noble }) {
  if (action === "draw") {
    if (!card) return "The deck has run out";
    return [slot ? "New card" : "It was", cardInline(faceOf(card))];
  }
  return [
    h("b", capital(action)),
    action === "take" && gemRow(tokens(gems)),
    card && cardInline(faceOf(card)),
    source === "deck" && `from deck ${level}`,
    payment.gold > 0 && clause("pay", amounts(byLetter(payment))),
    ...sketchChoice({ returned, noble }),
  ];
}

/** The part of a move that ends the turn. */
export const sketchChoice = ({ returned, noble }) => [
  tokens(returned).length > 0 && clause("return", gemRow(tokens(returned))),
  noble && clause("noble", nobleInline(noble)),
];

export const sketchPrize = ({ kind, face }) =>
  kind === "noble" ? nobleInline(face) : cardInline(faceOf(face));
