// Draws Splendor's table: the nobles, three rows of cards, the bank and the players.

import { figure, playerPanel, spot, tick } from "../../board/pieces.js";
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
  spot("noble", `noble:${noble.name}`, nobleWords(noble), {}, nobleFace(noble));

/**
 * @param {string} colour
 * @param {number} count
 */
const pile = (colour, count) =>
  spot("pile", pileSpot(colour), `${count} ${colour} in the bank`, {}, chips(colour, count));

/**
 * @param {Splendor.View} view
 * @param {number} level
 */
function marketRow(view, level) {
  const { market, decks, decks_exact: exact, waiting, winners } = view.board;
  const left = decks[level - 1];
  const label = `Deck ${level}, ${exact ? "" : "at most "}${plural(left, "card")}`;
  const back = cardBack(level, exact ? left : `≤${left}`);
  return h(
    "div.cards",
    { role: "group", "aria-label": `Level ${level}` },
    left ? spot("card", `deck:L${level}`, label, {}, back) : gap("An empty deck"),
    market[level - 1].map((card, index) => {
      if (card) return cardButton(card, view, `${level}.${index + 1}`);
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
 * @param {string | null} slot its label, such as "2.3", by which it keeps the keyboard's focus
 */
function cardButton(card, view, slot, hidden = false) {
  const buyable = view.moves.some(
    ({ parts }) => parts.action === "buy" && parts.card?.name === card.name,
  );
  return spot(
    "card",
    `card:${card.name}`,
    `${cardWords(card)}${buyable ? "; can be bought" : ""}${hidden ? "; hidden" : ""}`,
    { "data-piece": card.name, "data-key": slot ?? card.name },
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
  const holdings = TOKEN_COLOURS.map((colour) =>
    h(
      `span.holding.${colour}`,
      { "data-spot": `held:${seat}:${LETTERS[colour]}` },
      colour === "gold"
        ? h("small.total", `${total(tokens)}/${tokenLimit}`)
        : h("span.bonus", { class: !bonuses[colour] && "none" }, bonuses[colour]),
      h("span.held", { class: !tokens[colour] && "none" }, gemIcon(colour), tokens[colour]),
    ),
  );
  const hand = times(handLimit, (index) => reservedCard(player, index, view));
  const { nobles } = view.sheet.scores[seat - 1];
  return playerPanel(
    view,
    names,
    seat,
    `/ ${target}`,
    figure("div.holdings", `Cards: ${inWords(bonuses)}. Tokens: ${inWords(tokens)}.`, {}, holdings),
    h("div.hand", { role: "group", "aria-label": "Reserved" }, hand),
    nobles.length > 0 &&
      h("div.nobles-won", { role: "group", "aria-label": "Nobles won" }, nobles.map(nobleInline)),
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
  if (card) return cardButton(card, view, slot, hidden);
  const label = `An unseen level ${level} card`;
  if (seat !== view.turn || !view.moves.length) {
    return figure("span.card", label, {}, cardBack(level));
  }
  const buyable = view.unseen.some(({ parts }) => parts.level === level);
  const sign = buyable && h("span.flag.buyable", "?");
  return spot("card", `unseen:${level}`, label, { "data-key": slot }, cardBack(level), sign);
}
