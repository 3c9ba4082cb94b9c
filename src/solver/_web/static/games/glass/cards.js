// Contracts and nobles: on the table, in a line of text, and in a list to pick one from.
// A noble has the CSS class "patron", since the class "noble" is Splendor's.

import { portrait } from "../../art/scenes.js";
import { figure } from "../../board/pieces.js";
import { button } from "../../controls.js";
import { h, refill } from "../../dom.js";
import { capital } from "../../words.js";
import { experienceIcon, experienceRow, kindLabel, materialIcon, materialsRow } from "./kinds.js";

/** @typedef {Glass.Contract | Glass.Noble} Card */

// With more cards than this, a finder lists none until a material or a kind is picked.
const MAX_UNFILTERED_CARDS = 12;

/** @param {number} fame */
const stars = (fame) => (fame > 3 ? `${fame}★` : "★".repeat(fame));

/**
 * The contents of an element of the class "patron".
 * @param {Glass.Board} board
 * @param {Glass.Noble} noble
 */
export const nobleFace = (board, { name, fame, needs }) => [
  h("span.face", portrait(name)),
  h("span.fame", stars(fame)),
  h("span.need", experienceRow(board, needs)),
];

/**
 * The contents of an element of the class "contract".
 * @param {Glass.Board} board
 * @param {Glass.Contract} contract
 * @param {Content} [header] its number and its workers
 */
export const contractFace = (board, { cost, experience }, header = h("span")) => [
  header,
  materialsRow(board, cost),
  h("span.gain", experienceRow(board, experience)),
];

/**
 * A contract or a noble, small enough for a line of text.
 * @param {Glass.Board} board
 * @param {Card} card
 */
export function inlineCard(board, card) {
  const label = capital(card.words);
  if ("fame" in card) {
    const needs = experienceRow(board, card.needs);
    return figure("span.patron-inline", label, {}, h("b", stars(card.fame)), needs);
  }
  const cost = materialsRow(board, card.cost);
  return figure("span.contract-inline", label, {}, cost, experienceRow(board, card.experience));
}

/** @param {boolean} forNobles */
export const finderTask = (forNobles) =>
  `Tap what the ${forNobles ? "noble asks for" : "contract costs"}, then the card.`;

/**
 * Cards to pick from, under toggles that filter them by what they ask for.
 * @template {Card} Listed
 * @param {Glass.Board} board
 * @param {boolean} forNobles
 * @param {Listed[]} cards
 * @param {(card: Listed) => Content} buttonOf
 */
export function cardFinder(board, forNobles, cards, buttonOf) {
  const [kinds, icon] = forNobles
    ? [board.experience, experienceIcon]
    : [board.materials, materialIcon];
  /** @param {string[]} names */
  const cardsWith = (names) =>
    cards.filter((card) => names.every((name) => ("needs" in card ? card.needs : card.cost)[name]));
  const element = h("div.row.card-finder");
  /** @param {string[]} picked */
  const show = (picked) => {
    const toggles = kinds.map(({ name }) => {
      const isOn = picked.includes(name);
      const next = isOn ? picked.filter((other) => other !== name) : [...picked, name];
      return button(kindLabel(board, name, icon), () => show(next), {
        "data-key": name,
        "aria-pressed": String(isOn),
        disabled: !cardsWith(next).length,
      });
    });
    const listed = picked.length > 0 || cards.length <= MAX_UNFILTERED_CARDS;
    refill(element, h("div.row.sorts", toggles), listed && cardsWith(picked).map(buttonOf));
  };
  show([]);
  return element;
}
