// Counts of gems by colour, as a Board has them: their order, letters and words.

import { spellCounts } from "../../board/notation.js";

/** The letter of each colour in notation and in the names of spots, such as "gem:u". */
export const LETTERS = /** @type {Record<string, string>} */ ({
  white: "w",
  blue: "u",
  green: "g",
  red: "r",
  black: "k",
  gold: "y",
});
export const TOKEN_COLOURS = Object.keys(LETTERS);
export const CARD_COLOURS = TOKEN_COLOURS.filter((colour) => colour !== "gold");

/** @param {string} letter */
export const colourOf = (letter) => TOKEN_COLOURS[Object.values(LETTERS).indexOf(letter)];

/** @param {(colour: string) => number} count */
export const makeGems = (count) =>
  /** @type {Splendor.Gems} */ (
    Object.fromEntries(TOKEN_COLOURS.map((colour) => [colour, count(colour)]))
  );

/**
 * The colours whose count is not zero.
 * @param {Splendor.Gems} gems
 */
export const coloursIn = (gems) => TOKEN_COLOURS.filter((colour) => gems[colour] > 0);

/**
 * The colour of each token, so that two red give ["red", "red"].
 * @param {Splendor.Gems} gems
 * @returns {string[]}
 */
export const tokensIn = (gems) =>
  coloursIn(gems).flatMap((colour) => Array(gems[colour]).fill(colour));

/** @param {Splendor.Gems} gems */
export const total = (gems) => tokensIn(gems).length;

/**
 * Whether the gems include every one of the tokens.
 * @param {Splendor.Gems} gems
 * @param {string[]} tokens
 */
export const includesTokens = (gems, tokens) =>
  tokens.every((colour) => tokens.filter((other) => other === colour).length <= gems[colour]);

/**
 * In notation, as "2w1y".
 * @param {Splendor.Gems} gems
 */
export const spellGems = (gems) => spellCounts(gems, (colour) => LETTERS[colour]);

/**
 * As "2 white, 1 gold".
 * @param {Splendor.Gems} gems
 */
export const inWords = (gems) =>
  coloursIn(gems)
    .map((colour) => `${gems[colour]} ${colour}`)
    .join(", ") || "none";
