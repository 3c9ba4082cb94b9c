// Pictures of cards, nobles and tokens, and their labels for screen readers.

import { gem } from "../../art/gems.js";
import { landscape, portrait } from "../../art/scenes.js";
import { amount, figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { plural } from "../../words.js";
import { coloursIn, inWords } from "./gems.js";

const LANDSCAPES = ["mine", "ship", "city"]; // by level
const TALLEST_STACK = 7; // chips

/** @param {string} colour */
export const gemIcon = (colour) => gem(colour);

/**
 * Gems within a line of text.
 * @param {Splendor.Gems} gems
 */
export const amounts = (gems) =>
  h(
    "span.amounts",
    coloursIn(gems).map((colour) => amount(gems[colour], gemIcon(colour), colour)),
  );

/**
 * Gems as they are printed on a card or a noble.
 * @param {Splendor.Gems} gems
 */
export const costs = (gems) =>
  h(
    "span.costs",
    coloursIn(gems).map((colour) => h("span.cost", gemIcon(colour), gems[colour])),
  );

/** @param {Splendor.Card} card */
export const cardWords = ({ level, bonus, points, cost }) =>
  `Level ${level} ${bonus} card, ${plural(points, "point")}, costs ${inWords(cost)}`;

/** @param {Splendor.Noble} noble */
export const nobleWords = ({ points, needs }) =>
  `Noble, ${points} points, needs ${inWords(needs)} cards`;

/** @param {Splendor.Card} card */
export const cardFace = ({ level, bonus, points, cost }) =>
  h(
    `span.face.${bonus}`,
    landscape(LANDSCAPES[level - 1]),
    h("span.head", h("b", points || ""), gemIcon(bonus)),
    costs(cost),
  );

/**
 * @param {number} level
 * @param {number | string} [count] the cards left, if this is a deck
 */
export const cardBack = (level, count) =>
  h(`span.back.level-${level}`, h("b", "I".repeat(level)), count != null && h("span.count", count));

/** @param {Splendor.Noble} noble */
export const nobleFace = ({ name, points, needs }) =>
  h("span.face", portrait(name), costs(needs), h("b.points", points));

/**
 * A stack of tokens. An empty one keeps its place.
 * @param {string} colour
 * @param {number} count
 */
export const chips = (colour, count) =>
  h(
    `span.chips.${colour}`,
    { class: count === 0 && "none", "--height": Math.min(count, TALLEST_STACK) },
    h("span.chip", gemIcon(colour)),
    h("span.count", count),
  );

/**
 * A card within a line of text: what it gives, then what it costs.
 * @param {Splendor.Card} card
 */
export const cardInline = (card) =>
  figure(
    "span.clause",
    cardWords(card),
    {},
    h(`span.inline-card.${card.bonus}`, card.points || "", gemIcon(card.bonus)),
    amounts(card.cost),
  );

/** @param {Splendor.Noble} noble */
export const nobleInline = ({ needs }) =>
  figure("span.noble-inline", `Noble, for ${inWords(needs)} cards`, {}, "♛", amounts(needs));

/** @param {string[]} tokens the colour of each */
export const tokenRow = (tokens) =>
  figure("span.clause.snug", tokens.join(", "), {}, tokens.map(gemIcon));
