// Lions of Lydia: the city with its gates and fountain, the market, and the players.

import { amount, figure, playerPanel, spot } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { crown, gate, good, goods, merchant, pawn } from "./art.js";

export { sketch } from "./moves.js";

export const emblem = () => h("span.emblem", ["red", "lydian", "blue"].map(pawn));

export function spots({ action, place, merchant: who, card }, { turn }) {
  return [
    place && `place:${place}`,
    action === "take" && `merchant:${place}:${who}`,
    card && `card:${card.name}`,
    action === "influence" && `track:${turn}`,
  ].filter(Boolean);
}

export function task({ phase, drawn, at, bonuses, bought, fountain }) {
  const held = { lydian: "Lydian merchant", craftsman: "craftsman" }[drawn] ?? `${drawn} merchant`;
  return {
    draw: "Draw a merchant.",
    swap: `Keep the ${held} or swap it.`,
    place: `Place a ${held}.`,
    tribute: `Accept or decline the king's 1 ${at}.`,
    king: "Move the king.",
    bonus: `Choose ${bonuses === 1 ? "a bonus" : `${bonuses} bonuses`}.`,
    convert: `Choose how much ${at} becomes coins.`,
    shop: `Buy${bought ? ` from side ${bought}` : ""}, develop or stop.`,
    take: `Take a merchant from ${fountain.length ? "the fountain" : "a gate"}.`,
  }[phase];
}

export function draw(view, names) {
  const { scene } = view;
  const side = (cards, at) =>
    h(
      "div.side",
      { role: "group", "aria-label": `Market side ${at + 1}` },
      h("b", at + 1),
      cards.map(card),
    );
  return h(
    "div.lydia",
    city(scene),
    h("div.sides", scene.sides.map(side)),
    h(
      "div.players",
      scene.seats.map((seat, at) => player(seat, at + 1, view, names)),
    ),
  );
}

function city({ gates, fountain, drawn, round }) {
  const crowd = (place, merchants) =>
    h(
      "span.crowd",
      merchants.map((who) => merchant(who, { "data-spot": `merchant:${place}:${who}` })),
    );
  const present = (merchants) => `merchants: ${merchants.join(", ") || "none"}`;
  const gateway = ({ colour, merchants, king }) =>
    spot(
      `gateway.${colour}`,
      `place:${colour}`,
      `The ${colour} gate; ${present(merchants)}${king ? "; the king is here" : ""}`,
      {},
      h("span.lintel", good(colour), colour, king && crown()),
      crowd(colour, merchants),
    );
  return h(
    "div.city",
    gates.map(gateway),
    spot(
      "fountain",
      "place:fountain",
      `The fountain; ${present(fountain)}`,
      {},
      crowd("fountain", fountain),
    ),
    h("span.corner.round", `Round ${round}`),
    drawn && h("span.corner.in-hand", "Drawn", merchant(drawn)),
  );
}

function card({ name, kind, cost, merchants, gates, pays, points, developed, lydian, words }) {
  const price = Object.entries(cost)
    .map(([what, count]) => `${count} ${what}`)
    .join(", ");
  const income = [
    h("span", merchants.map(pawn), " at ", gates.length === 4 ? "any" : gates.map(gate)),
    h("span", "pays ", goods(pays)),
  ];
  return spot(
    `estate.${kind}-card`,
    `card:${name}`,
    `${name}, ${developed ? "developed " : ""}${kind} card: ${words}; costs ${price}`,
    { class: developed && "developed" },
    h("span.title", h("span", name), lydian && pawn("lydian"), points > 0 && h("b", points)),
    h("span.effect", merchants.length ? income : words),
    h("span.price", developed ? "developed" : goods(cost)),
  );
}

function player(
  { goods: held, bag, courtyard, influence, limit, developed, cards },
  seat,
  view,
  names,
) {
  const { track, target, trigger } = view.scene;
  const stage = ({ points }, at) =>
    h("span", { class: at === influence && "reached" }, points || "·");
  const where = `Influence ${influence} of ${track.length - 1}, worth ${track[influence].points} points`;
  return playerPanel(
    view,
    names,
    seat,
    "points",
    h(
      "div.row.spread.stock",
      h(
        "span.amounts",
        Object.entries(held).map(([name, count]) => amount(count, good(name), name)),
      ),
      h(
        "span",
        h("small", "Bag "),
        bag.map((who) => merchant(who)),
      ),
      courtyard && h("span", h("small", "Yard "), merchant(courtyard)),
    ),
    h(
      "div.row.spread",
      h(
        "span.row",
        h("small", "Influence"),
        figure("span.track", where, { "data-spot": `track:${seat}` }, track.map(stage)),
      ),
      h(
        "small",
        `${cards.length}${limit ? `/${limit}` : ""} cards, ${developed}/${target} developed`,
      ),
      trigger === seat && h("span.tag", "coins score"),
    ),
    h("div.estates", cards.map(card)),
  );
}
