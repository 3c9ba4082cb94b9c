// City of Glass's table: nobles above contracts, the dice, and the players.
// A noble has the CSS class "patron", since the class "noble" is Splendor's.

import { portrait } from "../../art/scenes.js";
import { badge, figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { h, times } from "../../dom.js";
import { capital, listed, plural } from "../../words.js";
import { experienceRow, materialIcon, materialsRow } from "./kinds.js";
import { inlineCard, stars } from "./moves.js";

/**
 * @param {Glass.View} view
 * @param {string[]} names
 */
export function draw(view, names) {
  const { board } = view;
  // Once the game is over, no slot will be refilled.
  const waiting = (/** @type {number[]} */ slots, /** @type {number} */ slot) =>
    !board.winners && slots.includes(slot);
  const nobles = board.nobles.map((noble, index) =>
    noble
      ? nobleCard(noble, index + 1, view)
      : emptySlot("patron", waiting(board.waiting_nobles, index + 1)),
  );
  const contracts = board.contracts.map((contract, index) =>
    contract
      ? contractCard(contract, index + 1, view, names)
      : emptySlot("contract", waiting(board.waiting_contracts, index + 1)),
  );
  return h(
    "div.glass",
    { class: board.players.length > 3 && "crowded", "--columns": board.nobles.length },
    h("div.workshop", h("div.patrons", nobles), h("div.contracts", contracts), diceTray(view)),
    h(
      "div.players",
      board.players.map((player) => playerArea(player, view, names)),
    ),
  );
}

/**
 * @param {string} cardClass
 * @param {boolean} waiting
 */
function emptySlot(cardClass, waiting) {
  const label = waiting ? "Waiting for a card" : "An empty slot";
  return figure(`span.${cardClass}.gap`, label, {}, waiting && "?");
}

/**
 * @param {Glass.View} view
 * @param {Glass.Parts["action"]} action
 * @param {number} slot
 */
const isLegal = ({ moves }, action, slot) =>
  moves.some(({ parts }) => parts.action === action && parts.slot === slot);

/**
 * @param {Glass.Noble} noble
 * @param {number} slot
 * @param {Glass.View} view
 */
function nobleCard({ name, words, needs, fame, bribe }, slot, view) {
  const ready = isLegal(view, "befriend", slot);
  return spot(
    "patron",
    `noble:${slot}`,
    `${capital(words)}; a bribe costs ${bribe}${ready ? "; can be befriended" : ""}`,
    { "data-piece": `${slot} ${name}` },
    h("span.face", portrait(name)),
    h("span.fame", stars(fame)),
    h("span.need", experienceRow(view.board, needs)),
    ready && tick(),
  );
}

/**
 * @param {Glass.Contract} contract
 * @param {number} slot
 * @param {Glass.View} view
 * @param {string[]} names
 */
function contractCard({ name, words, cost, experience }, slot, view, names) {
  const { board } = view;
  const bidders = board.players.filter(({ bids }) => bids.includes(slot)).map(({ seat }) => seat);
  const ready = isLegal(view, "complete", slot);
  const contested = board.contested.includes(slot);
  const facts = [
    `Number ${slot}, ${words}`,
    bidders.length && `workers: ${listed(bidders.map((seat) => names[seat - 1]))}`,
    contested && "contested",
    ready && "can be completed",
  ];
  const number = h("small", `#${slot}`);
  return spot(
    "contract",
    `contract:${slot}`,
    facts.filter(Boolean).join("; "),
    { "data-piece": `${slot} ${name}` },
    h("span.bidders", { class: contested && "locked" }, number, bidders.map(badge)),
    materialsRow(board, cost),
    h("span.gain", experienceRow(board, experience)),
    ready && tick(),
  );
}

/** @param {Glass.View} view */
function diceTray({ board, last_move }) {
  const { round, rounds, decks } = board;
  // Dice stay in view just after they are taken. Otherwise a last single die, which is taken as it
  // is rolled, would never be seen.
  const taken = (board.phase === "acting" && last_move?.parts.dice) || [];
  const dice = taken.length ? taken : board.dice;
  const die = (/** @type {number} */ index) =>
    h(
      "span.die",
      { class: !dice[index] && "gap" },
      dice[index] && materialIcon(board, dice[index]),
    );
  return h(
    "div.tray",
    spot(
      "dice",
      "dice",
      `${taken.length ? "Dice taken" : "Dice"}: ${dice.join(", ") || "not rolled"}`,
      {},
      times(board.dice_per_turn, die),
      taken.length > 0 && h("span", "taken"),
    ),
    round && h("b", `Turn ${round} of ${rounds}`),
    h("span", `Decks: ${plural(decks.contracts, "contract")}, ${plural(decks.nobles, "noble")}`),
  );
}

/**
 * @param {Glass.Player} player
 * @param {Glass.View} view
 * @param {string[]} names
 */
function playerArea({ seat, materials, experience, free_workers }, view, names) {
  const { board, sheet } = view;
  const befriended = sheet.scores[seat - 1].nobles;
  const workers = times(free_workers, () => badge(seat));
  return playerPanel(
    view,
    names,
    seat,
    `/ ${board.target} Fame`,
    h("div.stores", materialsRow(board, materials, { withZeros: true })),
    h(
      "div.row.spread",
      experienceRow(board, experience, { withZeros: true }),
      figure("span.bidders", plural(free_workers, "free worker"), {}, workers),
    ),
    befriended.length > 0 &&
      h(
        "div.nobles-won",
        { role: "group", "aria-label": "Befriended" },
        befriended.map((noble) => inlineCard(board, noble)),
      ),
  );
}
