// Draws Splendor's table: the nobles, three rows of cards, the bank and the players.

import { figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { holds } from "../../board/travel.js";
import { h, times } from "../../dom.js";
import { plural } from "../../words.js";
import {
  cardBack,
  cardFace,
  cardWords,
  chips,
  gemIcon,
  nobleFace,
  nobleInline,
  nobleWords,
} from "./cards.js";
import { inWords, LETTERS, TOKEN_COLOURS, total } from "./gems.js";
import { pileSpot } from "./moves.js";

// What a card is called as it travels, where only its level or its colour is shown.
const deckCard = (/** @type {number} */ level) => `level ${level} card`;
const bonusCard = (/** @type {string} */ colour) => `${colour} card`;

/**
 * @param {Splendor.View} view
 * @param {string[]} names
 */
export function draw(view, names) {
  const { nobles, market, bank, players } = view.board;
  const rows = market.map((_, index) => marketRow(view, index + 1)).reverse();
  const piles = TOKEN_COLOURS.map((colour) => pile(colour, bank[colour]));
  const panels = players.map((player) => playerArea(player, view, names));
  return h(
    "div.splendor",
    { class: players.length > 2 && "crowded" },
    h("div.market", h("div.nobles", nobles.map(nobleButton)), rows),
    h("div.bank", { role: "group", "aria-label": "Bank" }, piles),
    h("div.players", panels),
  );
}

/** @param {Splendor.Noble} noble */
const nobleButton = (noble) =>
  spot(
    "noble",
    `noble:${noble.name}`,
    nobleWords(noble),
    holds(`noble ${noble.name}`, "market"),
    nobleFace(noble),
  );

/**
 * @param {string} colour
 * @param {number} count
 */
const pile = (colour, count) =>
  spot(
    "pile",
    pileSpot(colour),
    `${count} ${colour} in the bank`,
    holds(colour, "bank", { count }),
    chips(colour, count),
  );

/**
 * @param {Splendor.View} view
 * @param {number} level
 */
function marketRow(view, level) {
  const { market, decks, decks_exact: exact, waiting, winners } = view.board;
  const left = decks[level - 1];
  const label = `Deck ${level}, ${exact ? "" : "at most "}${plural(left, "card")}`;
  const back = cardBack(level, exact ? left : `≤${left}`);
  const deck = holds(deckCard(level), "deck", { count: left });
  return h(
    "div.cards",
    { role: "group", "aria-label": `Level ${level}` },
    left ? spot("card", `deck:L${level}`, label, deck, back) : gap("An empty deck"),
    market[level - 1].map((card, index) => {
      if (card) return cardButton(card, view, "market", `${level}.${index + 1}`);
      const waits = !winners && waiting?.[0] === level && waiting[1] === index + 1;
      return waits ? gap("Waiting for a card", h("span.sign", "?")) : gap("An empty slot");
    }),
  );
}

/**
 * @param {string} label
 * @param {Content} [content]
 */
const gap = (label, content) => figure("span.card.gap", label, {}, content);

/**
 * @param {Splendor.Card} card
 * @param {Splendor.View} view
 * @param {string} place
 * @param {string | null} slot its label, such as "2.3", by which it keeps the keyboard's focus
 */
function cardButton(card, view, place, slot, hidden = false) {
  const countsAs = [bonusCard(card.bonus), deckCard(card.level)];
  const buyable = view.moves.some(
    ({ parts }) => parts.action === "buy" && parts.card?.name === card.name,
  );
  return spot(
    "card",
    `card:${card.name}`,
    `${cardWords(card)}${buyable ? "; can be bought" : ""}${hidden ? "; hidden" : ""}`,
    { ...holds(card.name, place, { countsAs }), "data-key": slot ?? card.name },
    cardFace(card),
    buyable && tick(),
    hidden && h("span.secret", "hidden"),
  );
}

/**
 * @param {Splendor.Player} player
 * @param {Splendor.View} view
 * @param {string[]} names
 */
function playerArea(player, view, names) {
  const { seat, tokens, bonuses } = player;
  const { target, token_limit: tokenLimit, hand_limit: handLimit } = view.board;
  /** @type {(tag: string, name: string, count: number, icon?: Content) => Content} */
  const count = (tag, name, count, icon) =>
    h(tag, { class: !count && "none", ...holds(name, `seat ${seat}`, { count }) }, icon, count);
  const holdings = TOKEN_COLOURS.map((colour) =>
    h(
      `span.holding.${colour}`,
      { "data-spot": `held:${seat}:${LETTERS[colour]}` },
      colour === "gold"
        ? h("small.total", `${total(tokens)}/${tokenLimit}`)
        : count("span.bonus", bonusCard(colour), bonuses[colour]),
      count("span.held", colour, tokens[colour], gemIcon(colour)),
    ),
  );
  const hand = times(handLimit, (index) => reservedCard(player, index, view));
  const nobles = view.sheet.scores[seat - 1].nobles.map((noble) =>
    h("span", holds(`noble ${noble.name}`, `seat ${seat}`), nobleInline(noble)),
  );
  return playerPanel(
    view,
    names,
    seat,
    `/ ${target}`,
    figure("div.holdings", `Cards: ${inWords(bonuses)}. Tokens: ${inWords(tokens)}.`, {}, holdings),
    h("div.hand", { role: "group", "aria-label": "Reserved" }, hand),
    nobles.length > 0 && h("div.nobles-won", { role: "group", "aria-label": "Nobles won" }, nobles),
  );
}

/**
 * An unknown card is a button only for its owner, who may say what it is by buying it.
 * @param {Splendor.Player} player
 * @param {number} index
 * @param {Splendor.View} view
 */
function reservedCard({ seat, reserved }, index, view) {
  if (index >= reserved.length) return h("span.card.gap");
  const { card, level, hidden } = reserved[index];
  const slot = seat === view.board.mover ? `r.${index + 1}` : null;
  if (card) return cardButton(card, view, `seat ${seat}`, slot, hidden);
  const unseen = holds(deckCard(level), `seat ${seat}`);
  const label = `An unseen level ${level} card`;
  if (seat !== view.turn || !view.moves.length) {
    return figure("span.card", label, unseen, cardBack(level));
  }
  const buyable = view.unseen.some(({ parts }) => parts.level === level);
  const sign = buyable && h("span.flag.buyable", "?");
  return spot(
    "card",
    `unseen:${level}`,
    label,
    { ...unseen, "data-key": slot },
    cardBack(level),
    sign,
  );
}
