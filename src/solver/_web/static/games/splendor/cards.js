// Cards, nobles and tokens, as they look on the table.

import { gem } from "../../art/gems.js";
import { landscape, portrait } from "../../art/scenes.js";
import { amount, figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { plural } from "../../words.js";
import { COLOURS, inWords } from "./notation.js";

const LANDSCAPES = ["mine", "ship", "city"];

export const gemOf = (letter) => gem(COLOURS[letter]);

export function amounts(gems) {
  const each = ([letter, count]) => amount(count, gemOf(letter), COLOURS[letter]);
  return h("span.amounts", Object.entries(gems).map(each));
}

export const costs = (gems) =>
  h(
    "span.costs",
    Object.entries(gems).map(([letter, count]) => h("span.cost", gemOf(letter), count)),
  );

export const cardWords = ({ level, bonus, points, cost }) =>
  `Level ${level} ${COLOURS[bonus]} card, ${plural(points, "point")}, costs ${inWords(cost)}`;

export const nobleWords = ({ points, cost }) =>
  `Noble, ${points} points, needs ${inWords(cost)} cards`;

export const cardFace = ({ level, bonus, points, cost }) =>
  h(
    `span.face.${COLOURS[bonus]}`,
    landscape(LANDSCAPES[level - 1]),
    h("span.head", h("b", points || ""), gemOf(bonus)),
    costs(cost),
  );

export const cardBack = (level, count) =>
  h(`span.back.level-${level}`, h("b", "I".repeat(level)), count != null && h("span.count", count));

export const nobleFace = ({ name, points, cost }) =>
  h("span.face", portrait(name), costs(cost), h("b.points", points));

/** A stack of `count` chips; an empty one keeps its place. */
export const chips = (letter, count) =>
  h(
    `span.chips.${COLOURS[letter]}`,
    { class: count === 0 && "none", "--height": Math.min(count, 7) },
    h("span.chip", gemOf(letter)),
    h("span.count", count),
  );

/** A card in a line of text: what it gives, then what it costs. */
export const cardInline = (card) =>
  figure(
    "span.clause",
    cardWords(card),
    {},
    h(`span.inline-card.${COLOURS[card.bonus]}`, card.points || "", gemOf(card.bonus)),
    amounts(card.cost),
  );

export const gemRow = (letters) =>
  figure("span.clause.snug", letters.map((at) => COLOURS[at]).join(", "), {}, letters.map(gemOf));
