// Cards, on the table and in a line of text. The same pictures serve any component set.

import { figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { gate, good, goods, goodsWords, merchant } from "./art.js";

// A card that lists this many merchants pays for "any": the four colours, and Lydians.
const ALL_MERCHANTS = 5;
/**
 * What a purple card counts, in words. One kind of card, such as "gold", is not listed.
 * @type {Record<string, string>}
 */
const COUNTED = {
  cards: "silver or gold card",
  bag: "in bag",
  goods: "held",
  influence: "influence",
  developed: "developed card",
};

/**
 * A player's cards, each with what it now scores in place of its printed points.
 * @param {Lydia.Player} player
 * @returns {Lydia.Card[]}
 */
export const ownedCards = ({ cards, card_points }) =>
  cards.map((card, index) => ({ ...card, points: card_points[index] }));

/**
 * Whether the card was entered without a name, and so is only numbered.
 * @param {Lydia.Card} card
 */
export const isUnnamed = ({ name }) => /^(start|silver|gold|purple)\d+$/.test(name);

/**
 * The stand-in's names only spell its costs, so they are left out too.
 * @param {Lydia.Card} card
 * @param {Lydia.Board} board
 */
const shownName = (card, board) => (board.stand_in || isUnnamed(card) ? "" : card.name);

/**
 * @param {Lydia.Card} card
 * @param {Lydia.Board} board
 */
export function cardWords(card, board) {
  const name = shownName(card, board);
  const title = [card.developed && "developed", card.colour, card.kind, "card", name];
  return `${capital(title.filter(Boolean).join(" "))}: ${card.words}; costs ${goodsWords(card.cost)}`;
}

/**
 * @param {Lydia.Card} card
 * @param {Lydia.Board} board
 */
function payout({ merchants, gates, pays }, board) {
  const who = merchants.length === ALL_MERCHANTS ? "any" : merchants.map(merchant);
  const where = gates.length === board.gates.length ? "any" : gates.map(gate);
  return h("span.payout", h("span", who, " at ", where), " ", h("span", "→ ", goods(pays)));
}

/**
 * The mark in a card's corner, which a purple card also shows if it counts cards by colour.
 * @param {string | null} colour
 */
const colourMark = (colour) => colour && h(`span.swatch.${colour}`, good(colour));

/** @param {Lydia.Scoring} scoring */
function scoringRule({ counts, of, value, every }) {
  const icons = of.map((name) => (({ bag: merchant, goods: good })[counts] ?? colourMark)(name));
  const rate = [h("b", `${value}★`), " per ", every > 1 && `${every} `];
  const noun = (COUNTED[counts] ?? `${counts} card`).replace(/card$/, every > 1 ? "cards" : "card");
  return h("span.scoring", h("span", rate, icons, " ", noun));
}

/**
 * @param {Lydia.Card} card
 * @param {Lydia.Board} board
 */
const effects = (card, board) => [
  card.merchants.length > 0 && payout(card, board),
  card.scoring && scoringRule(card.scoring),
];

/**
 * The CSS classes of a card on the table, joined by dots.
 * @param {Lydia.Card} card
 */
export const cardClasses = ({ kind, developed }) =>
  `estate.${kind}-card${developed ? ".developed" : ""}`;

/**
 * The contents of a card on the table. In the market, a gold card has a Lydian standing on it.
 * @param {Lydia.Card} card
 * @param {Lydia.Board} board
 * @param {boolean} inMarket
 */
export const cardFace = (card, board, inMarket) => [
  h(
    "span.title",
    colourMark(card.colour),
    h("span.name", shownName(card, board)),
    inMarket && card.kind === "gold" && merchant("lydian"),
    card.points > 0 && h("b", `${card.points}★`),
  ),
  h("span.effect", effects(card, board)),
  h("span.price", card.developed ? "Developed" : goods(card.cost)),
];

/**
 * @param {Lydia.Card} card
 * @param {Lydia.Board} board
 */
export const cardInline = (card, board) =>
  figure(
    `span.estate-inline.${card.kind}-card`,
    cardWords(card, board),
    {},
    colourMark(card.colour),
    shownName(card, board) && h("span", card.name),
    card.points > 0 && h("b", `${card.points}★`),
    effects(card, board),
  );
