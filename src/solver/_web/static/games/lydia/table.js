// Lions of Lydia's table: the city with its gates and fountain, the market, the track, the players.

import { badge, figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { listed, plural } from "../../words.js";
import {
  allGoods,
  crown,
  good,
  goods,
  goodsWords,
  hasGoods,
  merchant,
  merchantWords,
  pawn,
} from "./art.js";
import { cardFace, cardWords, ownedCards } from "./cards.js";

/**
 * @param {Lydia.View} view
 * @param {string[]} names
 */
export function draw(view, names) {
  const { board } = view;
  const sides = board.market.map((cards, index) =>
    h(
      "div.side",
      { role: "group", "aria-label": `Market side ${index + 1}` },
      h("b", h("span", "Side "), index + 1),
      h(
        "div.estates",
        cards.map((card) => cardSpot(card, view, true)),
      ),
    ),
  );
  return h(
    "div.lydia",
    city(view),
    h("div.sides", sides),
    track(board),
    h(
      "div.players",
      board.players.map((player) => playerArea(player, view, names)),
    ),
  );
}

/** @param {string[]} merchants */
const merchantsWords = (merchants) => listed(merchants.map(merchantWords)) || "nobody";

/** @param {Lydia.View} view */
function city({ board, moves }) {
  return h(
    "div.city",
    board.gates.map((gate) => gateSpot(gate, moves)),
    fountain(board),
    h("span.corner.round", `Round ${board.round}`),
    board.drawn && h("span.corner.in-hand", "Drawn", merchant(board.drawn)),
  );
}

/**
 * A gate shows what placing there would earn, unless that depends on whom a craftsman copies.
 * @param {Lydia.Gate} gate
 * @param {Lydia.MoveView[]} moves
 */
function gateSpot({ colour, merchants, king }, moves) {
  const placings = moves.filter(({ parts }) => parts.action === "place" && parts.place === colour);
  const income = placings.length === 1 && placings[0].parts.income;
  const facts = [
    merchantsWords(merchants),
    king && "the king",
    income && `earns ${goodsWords(income)}`,
  ];
  return spot(
    `gateway.${colour}`,
    `place:${colour}`,
    `The ${colour} gate: ${facts.filter(Boolean).join("; ")}`,
    {},
    h("span.gate-name", good(colour), colour),
    h("span.crowd", merchants.map(pawn), king && crown()),
    income && h("span.income", "+", hasGoods(income) ? goods(income) : 0),
  );
}

/**
 * While a merchant is to be taken, each type is a button. Otherwise the whole fountain is one.
 * @param {Lydia.Board} board
 */
function fountain({ fountain: merchants, phase }) {
  const label = `The fountain: ${merchantsWords(merchants)}`;
  const groups = [...Map.groupBy(merchants, (name) => name)].map(([name, { length }]) => {
    const picture = [pawn(name), length > 1 && h("b.many", length)];
    return phase === "take"
      ? spot("merchant-group", `merchant:${name}`, merchantWords(name), {}, picture)
      : h("span.merchant-group", picture);
  });
  return phase === "take"
    ? h("div.fountain", { role: "group", "aria-label": label }, groups)
    : spot("fountain", "place:fountain", label, {}, groups);
}

/**
 * While the mover can still shop this turn, a tick marks each card that it can pay for.
 * @param {Lydia.Card} card
 * @param {Lydia.View} view
 * @param {boolean} inMarket
 */
function cardSpot(card, { board }, inMarket) {
  const affordable =
    ["swap", "place", "shop"].includes(board.phase) &&
    board.shortfalls[card.name] === 0 &&
    !Object.hasOwn(board.obstacles, card.name);
  const score = !inMarket && card.scoring ? `; now scores ${card.points}` : "";
  return spot(
    `estate.${card.kind}-card`,
    `card:${card.name}`,
    `${cardWords(card, board)}${score}${affordable ? "; can be afforded" : ""}`,
    { class: card.developed && "developed" },
    cardFace(card, board, inMarket),
    affordable && tick(),
  );
}

/** @param {Lydia.Board} board */
function track({ track: stages, players }) {
  const steps = stages.map(({ limit, coins, lydian, points }, step) => {
    const seats = players.filter(({ influence }) => influence === step).map(({ seat }) => seat);
    const limitChanges = step === 0 || limit !== stages[step - 1].limit;
    const facts = [
      limit ? plural(limit, "card") : "any number of cards",
      coins && plural(coins, "coin"),
      lydian && "frees a Lydian",
      points && plural(points, "point"),
      ...seats.map((seat) => `player ${seat} is here`),
    ];
    const element = h(
      "span.stage",
      h(
        "span.reward",
        lydian && pawn("lydian"),
        coins > 0 && goods({ coin: coins }),
        points > 0 && h("b", `${points}★`),
      ),
      h("span.limit", limitChanges && (limit ? `${limit} cards` : "no limit")),
      h("span.seat-markers", seats.map(badge)),
    );
    return { element, words: `Step ${step}: ${facts.filter(Boolean).join(", ")}` };
  });
  return spot(
    "track",
    "track",
    `Influence. ${steps.map(({ words }) => words).join(". ")}`,
    {},
    h("b", "Influence"),
    h(
      "span.stages",
      steps.map(({ element }) => element),
    ),
  );
}

/**
 * @param {Lydia.Player} player
 * @param {Lydia.View} view
 * @param {string[]} names
 */
function playerArea(player, view, names) {
  const { seat, bag, courtyard, cards } = player;
  const { target, trigger, track } = view.board;
  const { limit } = track[player.influence];
  const owned = limit ? `${cards.length} of ${limit} cards` : plural(cards.length, "card");
  return playerPanel(
    view,
    names,
    seat,
    player.points === 1 ? "point" : "points",
    h(
      "div.row.spread.stock",
      allGoods(player.goods),
      h(
        "span",
        h("small", "Bag "),
        figure("span.merchant", merchantsWords(bag), {}, bag.map(pawn)),
      ),
      courtyard && h("span", h("small", "Courtyard "), merchant(courtyard)),
    ),
    h(
      "div.row.spread",
      h("span.faint", `${owned}, ${player.developed} of ${target} developed`),
      trigger === seat && h("span.tag", "coins score"),
    ),
    h(
      "div.estates",
      ownedCards(player).map((card) => cardSpot(card, view, false)),
    ),
  );
}
