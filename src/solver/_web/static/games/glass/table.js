// City of Glass's table: nobles above contracts, the dice, and the players.

import { badge, figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { holds, SUPPLY } from "../../board/travel.js";
import { h, times } from "../../dom.js";
import { capital, listed, plural } from "../../words.js";
import { contractFace, inlineCard, nobleFace } from "./cards.js";
import { experienceRow, materialIcon, materialsRow } from "./kinds.js";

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
function nobleCard(noble, slot, view) {
  const { name, words, bribe } = noble;
  const ready = isLegal(view, "befriend", slot);
  return spot(
    "patron",
    `noble:${slot}`,
    `${capital(words)}; a bribe costs ${bribe}${ready ? "; can be befriended" : ""}`,
    holds(`noble ${name}`, `noble ${slot}`),
    nobleFace(view.board, noble),
    ready && tick(),
  );
}

/**
 * @param {Glass.Contract} contract
 * @param {number} slot
 * @param {Glass.View} view
 * @param {string[]} names
 */
function contractCard(contract, slot, view, names) {
  const { name, words, experience } = contract;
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
  const place = `contract ${slot}`;
  const workers = bidders.map((seat) => worker(seat, place));
  const header = h(
    "span.bidders",
    { class: contested && "locked" },
    h("small", `#${slot}`),
    workers,
  );
  const countsAs = Object.keys(experience).filter((kind) => experience[kind]);
  return spot(
    "contract",
    `contract:${slot}`,
    facts.filter(Boolean).join("; "),
    holds(`contract ${name}`, place, { countsAs }),
    contractFace(board, contract, header),
    ready && tick(),
  );
}

/** @type {(seat: number, place: string) => Content} */
const worker = (seat, place) => h("span.sort", holds(`worker ${seat}`, place), badge(seat));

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
      SUPPLY,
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
  const place = `seat ${seat}`;
  const workers = times(free_workers, () => worker(seat, place));
  return playerPanel(
    view,
    names,
    seat,
    `/ ${board.target} Fame`,
    h("div.stores", materialsRow(board, materials, place)),
    h(
      "div.row.spread",
      experienceRow(board, experience, place),
      figure("span.bidders", plural(free_workers, "free worker"), {}, workers),
    ),
    befriended.length > 0 &&
      h(
        "div.nobles-won",
        { role: "group", "aria-label": "Befriended" },
        befriended.map((noble) =>
          h("span", holds(`noble ${noble.name}`, place), inlineCard(board, noble)),
        ),
      ),
  );
}
