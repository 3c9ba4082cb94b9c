// Splendor's draft in Build, and its older formats, which a browser may still hold.

import { times } from "../../dom.js";
import { colourOf, LETTERS, makeGems } from "./gems.js";

/** @import { CommonDraft } from "../../board/builder.js" */

/**
 * Any place for a card or a noble may be empty.
 * @typedef {object} Table
 * @property {number} format
 * @property {{ level: number, cards: (Splendor.Card | null)[] }[]} rows level 3 first
 * @property {(Splendor.Noble | null)[]} nobles
 * @property {Seat[]} seats
 * @property {string[]} gone the names of the bought cards
 * @property {number} target
 */

/**
 * @typedef {object} Seat
 * @property {Splendor.Gems} tokens
 * @property {Splendor.Gems} bonuses
 * @property {number} points
 * @property {Splendor.Reserved[]} reserved
 */

/** @typedef {Table & CommonDraft} Draft */

const FORMAT = 3;

/** @param {number} level */
export const rowName = (level) => `Level ${level} card`;

/**
 * @param {Splendor.Board} board
 * @returns {Table}
 */
export const tableOf = ({ market, nobles, players, gone, target }) => ({
  format: FORMAT,
  rows: market.map((cards, index) => ({ level: index + 1, cards })).reverse(),
  nobles,
  seats: players,
  gone: gone.map(({ name }) => name),
  target,
});

/**
 * The names of the cards and nobles that are on the table or reserved.
 * @param {Table} table
 */
export function namesInUse({ rows, nobles, seats }) {
  const reserved = seats.flatMap((seat) => seat.reserved).map((held) => held.card);
  const pieces = [...rows.flatMap((row) => row.cards), ...nobles, ...reserved];
  return new Set(pieces.flatMap((piece) => (piece ? [piece.name] : [])));
}

/**
 * @param {any} stored
 * @param {string} sample any position of Splendor
 * @returns {Draft}
 */
export function upgradeDraft(stored, sample) {
  if (stored.format === FORMAT) return stored;
  return fromSecondFormat(stored.format === 2 ? stored : fromFirstFormat(stored), sample);
}

/**
 * The second format marked an empty deck on its row, and let a hand have gaps.
 * @param {any} old
 * @param {string} sample
 */
function fromSecondFormat(old, sample) {
  /** @type {{ rows: { level: number, out: boolean }[], seats: Seat[] }} */
  const { rows, seats } = old;
  return {
    ...old,
    format: FORMAT,
    sample,
    closed: rows.filter(({ out }) => out).map(({ level }) => rowName(level)),
    seats: seats.map((seat) => ({ ...seat, reserved: seat.reserved.filter(Boolean) })),
  };
}

/**
 * The first format counted gems by letter, let a row be short, and had no Reserved type.
 * @param {any} old
 */
function fromFirstFormat(old) {
  /** @param {Record<string, number>} byLetter */
  const gems = (byLetter) => makeGems((colour) => byLetter[LETTERS[colour]] ?? 0);
  /** @type {Record<string, (piece: any) => any>} */
  const convert = {
    card: (card) =>
      card?.name ? { ...card, bonus: colourOf(card.bonus), cost: gems(card.cost) } : null,
    noble: (noble) => noble && { name: noble.name, points: noble.points, needs: gems(noble.cost) },
    held: (held) => held && { card: convert.card(held), level: held.level, hidden: held.hidden },
    row: (row) => ({ ...row, cards: times(4, (slot) => convert.card(row.cards[slot])) }),
    seat: ({ tokens, bonuses, points, reserved }) => ({
      tokens: gems(tokens),
      bonuses: gems(bonuses),
      points,
      reserved: reserved.map(convert.held),
    }),
  };
  return {
    ...old,
    rows: old.rows.map(convert.row),
    nobles: old.nobles.map(convert.noble),
    seats: old.seats.map(convert.seat),
  };
}
