// Shows a move: on the table, and as a line of pictures.

import { figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { amounts, cardInline, gemRow } from "./cards.js";
import { isDeck, readGems, readMove } from "./notation.js";

export const cardsOn = ({ rows, seats }) => [
  ...rows.flatMap((row) => row.cards),
  ...seats.flatMap((seat) => seat.reserved),
];

export function spots(move, view) {
  const { verb, object, return: returned = "", noble } = readMove(move);
  return [
    ...(verb === "take" ? [...object].map((letter) => `gem:${letter}`) : []),
    `${isDeck(object) ? "deck" : "card"}:${object}`,
    ...[...returned].map((letter) => `held:${view.turn}:${letter}`),
    `noble:${noble}`,
  ];
}

export function sketch({ move, words }, view) {
  const { verb, object, pay, return: returned, noble } = readMove(move);
  const card = verb !== "take" && cardsOn(view.scene).find(({ name }) => name === object);
  const clause = (word, picture) => h("span.sketch", h("span.faint", word), picture);
  return figure(
    "span.sketch",
    capital(words),
    {},
    h("b", capital(verb)),
    verb === "take" && gemRow(object),
    card && cardInline(card),
    isDeck(object) && `from deck ${object[1]}`,
    pay && clause("pay", amounts(readGems(pay))),
    returned && clause("return", gemRow(returned)),
    noble && clause("noble", amounts(readGems(noble))),
  );
}
