// Lions of Lydia's table: the city with its gates and fountain, the market, the track, the players.

import { amount, badge, figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { holds, SUPPLY } from "../../board/travel.js";
import { h } from "../../dom.js";
import { listed, plural } from "../../words.js";
import { crown, good, goods, goodsWords, hasGoods, merchantWords, pawn } from "./art.js";
import { cardClasses, cardFace, cardWords, ownedCards } from "./cards.js";

const MARKET = "market";

/**
 * @param {Lydia.View} view
 * @param {string[]} names
 */
export function draw(view, names) {
  const { board } = view;
  const sides = board.market.map((cards, index) =>
    marketSide(
      index + 1,
      cards.map((card) => cardSpot(card, view, MARKET)),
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

/**
 * @param {number} side
 * @param {Content} cards
 */
export const marketSide = (side, cards) =>
  h(
    "div.side",
    { role: "group", "aria-label": `Market side ${side}` },
    h("b", h("span", "Side "), side),
    h("div.estates", cards),
  );

/** @param {string[]} merchants */
const merchantsWords = (merchants) => listed(merchants.map(merchantWords)) || "nobody";

/**
 * @param {string[]} merchants
 * @param {string} place
 */
const pawnsAt = (merchants, place) =>
  merchants.map((name) => h("span.merchant", holds(merchantWords(name), place), pawn(name)));

/**
 * The same, with a label for a screen reader.
 * @type {typeof pawnsAt}
 */
const merchantsAt = (merchants, place) => [
  figure("span.merchant", merchantsWords(merchants), {}, pawnsAt(merchants, place)),
];

/** @param {Lydia.View} view */
function city({ board, moves }) {
  return h(
    "div.city",
    SUPPLY,
    board.gates.map((gate) => gateSpot(gate, moves)),
    fountain(board),
    h("span.corner.round", `Round ${board.round}`),
    board.drawn && h("span.corner.in-hand", "Drawn", merchantsAt([board.drawn], "hand")),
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
    h(
      "span.crowd",
      pawnsAt(merchants, colour),
      king && h("span.merchant", holds("king", colour), crown()),
    ),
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
    const group = holds(merchantWords(name), "fountain", { count: length });
    return phase === "take"
      ? spot("merchant-group", `merchant:${name}`, merchantWords(name), group, picture)
      : h("span.merchant-group", group, picture);
  });
  return phase === "take"
    ? h("div.fountain", { role: "group", "aria-label": label }, groups)
    : spot("fountain", "place:fountain", label, {}, groups);
}

/**
 * While the mover can still shop this turn, a tick marks each card that it can pay for.
 * @param {Lydia.Card} card
 * @param {Lydia.View} view
 * @param {string} place
 */
function cardSpot(card, { board }, place) {
  const inMarket = place === MARKET;
  const affordable =
    ["swap", "place", "shop"].includes(board.phase) &&
    board.shortfalls[card.name] === 0 &&
    !Object.hasOwn(board.obstacles, card.name);
  const score = !inMarket && card.scoring ? `; now scores ${card.points}` : "";
  return spot(
    cardClasses(card),
    `card:${card.name}`,
    `${cardWords(card, board)}${score}${affordable ? "; can be afforded" : ""}`,
    holds(`card ${card.name}`, place),
    cardFace(card, board, inMarket),
    affordable && tick(),
  );
}

/** @param {Lydia.Board} board */
export function track({ track: stages, players }) {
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
      h(
        "span.seat-markers",
        seats.map((seat) =>
          h("span.merchant", holds(`marker ${seat}`, `step ${step}`), badge(seat)),
        ),
      ),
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
  const place = `seat ${seat}`;
  const held = Object.entries(player.goods).map(([name, count]) =>
    h("span", holds(name, place, { count }), amount(count, good(name), name)),
  );
  return playerPanel(
    view,
    names,
    seat,
    player.points === 1 ? "point" : "points",
    h(
      "div.row.spread.stock",
      h("span.amounts", held),
      h("span", h("small", "Bag "), merchantsAt(bag, place)),
      courtyard &&
        h("span", h("small", "Courtyard "), merchantsAt([courtyard], `courtyard ${seat}`)),
    ),
    h(
      "div.row.spread",
      h("span.faint", `${owned}, ${player.developed} of ${target} developed`),
      trigger === seat && h("span.tag", "coins score"),
    ),
    h(
      "div.estates",
      ownedCards(player).map((card) => cardSpot(card, view, place)),
    ),
  );
}
