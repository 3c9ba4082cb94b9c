// Shows a move: the spots that it touches on the table, and a line of pictures.

import { clause } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { amounts, cardInline, nobleInline, tokenRow } from "./cards.js";
import { LETTERS, tokensIn, total } from "./gems.js";

/** @param {string} colour */
export const pileSpot = (colour) => `gem:${LETTERS[colour]}`;

/**
 * The piles, the card or the deck that the action itself touches.
 * @param {Splendor.Parts} parts
 */
export function actionSpots({ action, card, level, gems }) {
  if (action === "take") return tokensIn(gems).map(pileSpot);
  if (card) return [`card:${card.name}`];
  return level ? [`deck:L${level}`] : [];
}

/**
 * @param {Splendor.Parts} parts
 * @param {Splendor.View} view
 */
export const spots = (parts, view) => [
  ...actionSpots(parts),
  ...(view.unseen.some((move) => move.parts === parts) ? [`unseen:${parts.level}`] : []),
  ...tokensIn(parts.returned).map((colour) => `held:${view.turn}:${LETTERS[colour]}`),
  ...(parts.noble ? [`noble:${parts.noble.name}`] : []),
];

/**
 * @param {Server.SpotView} cause
 * @param {Splendor.View} view
 */
export function causeSpots({ kind, name, seat }, { board }) {
  if (kind === "bank") return [pileSpot(name)];
  if (kind === "hand") return [name ? `held:${seat}:${LETTERS[name]}` : `player:${seat}`];
  return [`${board.nobles.some((noble) => noble.name === name) ? "noble" : "card"}:${name}`];
}

/**
 * @param {Splendor.Parts} parts
 * @returns {Content}
 */
export function sketch(parts) {
  const { action, card, source, level, slot, gems, payment } = parts;
  if (action === "draw") {
    return card ? [slot ? "New card" : "It was", cardInline(card)] : "The deck has run out";
  }
  return [
    h("b", capital(action)),
    action === "take" && tokenRow(tokensIn(gems)),
    card && cardInline(card),
    source === "deck" && `from deck ${level}`,
    payment.gold > 0 && clause("pay", amounts(payment)),
    ...sketchEndOfTurn(parts),
  ];
}

/**
 * The tokens returned and the noble.
 * @param {Splendor.Parts} parts
 */
export const sketchEndOfTurn = ({ returned, noble }) => [
  total(returned) > 0 && clause("return", tokenRow(tokensIn(returned))),
  noble && clause("noble", nobleInline(noble)),
];

/** @param {Prize} prize */
export const sketchPrize = ({ kind, face }) =>
  kind === "noble" ? nobleInline(face) : cardInline(face);
