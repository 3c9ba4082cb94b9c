// Cards, on the table and in a line of text. The same pictures serve any component set.

import { figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { gate, good, goods, goodsWords, merchant } from "./art.js";

const ALL_GATES = 4;
const ALL_MERCHANTS = 5;
const COUNTED = { cards: "card", bag: "in bag", goods: "held", influence: "influence" };

/** The stand-in's names only spell its costs, so they are left out. */
const nameOf = (card, scene) => (scene.stand_in ? "" : card.name);

export function cardWords(card, scene) {
  const kind = [card.developed && "developed", card.colour, card.kind, "card", nameOf(card, scene)];
  const title = capital(kind.filter(Boolean).join(" "));
  return `${title}: ${card.words}; costs ${goodsWords(card.cost)}`;
}

function payout({ merchants, gates, pays }) {
  const who = merchants.length === ALL_MERCHANTS ? "any" : merchants.map((one) => merchant(one));
  const where = gates.length === ALL_GATES ? "any" : gates.map(gate);
  return h("span.payout", h("span", who, " at ", where), " ", h("span", "→ ", goods(pays)));
}

function scoring({ counts, of, value, every }) {
  const icons = of.map((name) => (counts === "bag" ? merchant(name) : good(name)));
  const thing = COUNTED[counts] ?? (counts === "developed" ? counts : `${counts} card`);
  return h(
    "span.scoring",
    h("span", h("b", `${value}★`), " per ", every > 1 && every),
    " ",
    h("span", icons, " ", thing),
  );
}

const effects = (card) => [
  card.merchants.length > 0 && payout(card),
  card.scoring && scoring(card.scoring),
];

const swatch = ({ colour }) => colour && h(`span.swatch.${colour}`, good(colour));

/** `points` is what the card scores as things stand, if someone owns it. */
export const cardFace = (card, scene) => [
  h(
    "span.title",
    swatch(card),
    h("span.name", nameOf(card, scene)),
    card.lydian && merchant("lydian"),
    card.points > 0 && h("b", `${card.points}★`),
  ),
  h("span.effect", effects(card)),
  h("span.price", card.developed ? "Developed" : goods(card.cost)),
];

export const cardInline = (card, scene) =>
  figure(
    `span.estate-inline.${card.kind}-card`,
    cardWords(card, scene),
    {},
    swatch(card),
    nameOf(card, scene) && h("span", card.name),
    card.points > 0 && h("b", `${card.points}★`),
    effects(card),
  );
