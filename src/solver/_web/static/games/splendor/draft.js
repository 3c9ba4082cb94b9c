// A position being built, which the browser keeps until it is finished or given up.

import { times } from "../../dom.js";
import { recall, remember } from "../../memory.js";
import { colourOf, LETTERS, makeGems, spellGems } from "./gems.js";

/**
 * Any place for a card or a noble may be empty.
 * @typedef {object} Draft
 * @property {number} format
 * @property {string} from the notation of the position that it began as
 * @property {Row[]} rows level 3 first
 * @property {(Splendor.Noble | null)[]} nobles
 * @property {Seat[]} seats
 * @property {number} turn
 * @property {string[]} gone the names of the bought cards
 * @property {number} target
 * @property {string} rules
 */

/**
 * @typedef {object} Row
 * @property {number} level
 * @property {(Splendor.Card | null)[]} cards
 * @property {boolean} out whether the user has said that its deck has run out
 */

/**
 * @typedef {object} Seat
 * @property {Splendor.Gems} tokens
 * @property {Splendor.Gems} bonuses
 * @property {number} points
 * @property {(Splendor.Reserved | null)[]} reserved
 */

const FORMAT = 2;

/** @returns {Draft | null} */
export function storedDraft() {
  const draft = recall("draft");
  return draft && draft.format !== FORMAT ? fromFirstFormat(draft) : draft;
}

export const hasDraft = () => recall("draft") !== null;
/** @param {Draft} draft */
export const storeDraft = (draft) => remember("draft", draft);
export const dropDraft = () => remember("draft", null);

/**
 * The first format counted gems by letter, let a row be short, and had no Reserved type.
 * @param {any} old
 * @returns {Draft}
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
    format: FORMAT,
    rows: old.rows.map(convert.row),
    nobles: old.nobles.map(convert.noble),
    seats: old.seats.map(convert.seat),
  };
}

/** @returns {Seat} */
export const emptySeat = () => ({
  tokens: makeGems(() => 0),
  bonuses: makeGems(() => 0),
  points: 0,
  reserved: [],
});

/**
 * @param {Splendor.View} view
 * @returns {Draft}
 */
export function draftOf({ board, text }) {
  const { market, nobles, players, mover, gone, target, rules } = structuredClone(board);
  const waiting = board.winners ? null : board.waiting;
  const rows = market.map((cards, index) => {
    const level = index + 1;
    const emptySlots = cards.filter((card) => !card).length;
    return { level, cards, out: emptySlots > (waiting?.[0] === level ? 1 : 0) };
  });
  return {
    format: FORMAT,
    from: text,
    rows: rows.reverse(),
    nobles,
    seats: players,
    turn: mover,
    gone: gone.map(({ name }) => name),
    target,
    rules: rules.join(","),
  };
}

/**
 * The same seats and rules, with nothing on the table.
 * @param {Draft} draft
 * @returns {Draft}
 */
export const cleared = (draft) => ({
  ...draft,
  rows: draft.rows.map(({ level, cards }) => ({ level, cards: cards.map(() => null), out: false })),
  nobles: [],
  seats: draft.seats.map(emptySeat),
  turn: 1,
  gone: [],
});

/**
 * The names of the cards and nobles that are on the table or reserved.
 * @param {Draft} draft
 */
export function namesInUse({ rows, nobles, seats }) {
  const reserved = seats.flatMap((seat) => seat.reserved).map((held) => held?.card);
  const pieces = [...rows.flatMap((row) => row.cards), ...nobles, ...reserved];
  return new Set(pieces.flatMap((piece) => (piece ? [piece.name] : [])));
}

/** @param {number} level */
export const rowField = (level) => `L${level}`;
/** @param {number} seat */
export const seatField = (seat) => `p${seat}`;

/**
 * The position's notation.
 * @param {Draft} draft
 */
export function notationOf(draft) {
  const used = namesInUse(draft);
  const gone = draft.gone.filter((name) => !used.has(name));
  const rows = draft.rows.map(({ level, cards }) => {
    const slots = cards.map((card) => card?.name ?? "-");
    return `${rowField(level)}=${slots.join(",")}`;
  });
  const seats = draft.seats.map(({ tokens, bonuses, points, reserved }, index) => {
    const hand = reserved.map(
      (held) => held && (held.hidden ? "h" : "") + (held.card?.name ?? held.level),
    );
    const parts = [spellGems(tokens), spellGems(bonuses), points, spellList(hand)];
    return `${seatField(index + 1)}=${parts.join("/")}`;
  });
  return [
    "splendor",
    ...rows,
    `nobles=${spellList(draft.nobles.map((noble) => noble?.name))}`,
    ...seats,
    `turn=${draft.turn}`,
    ...(gone.length ? [`gone=${spellList(gone)}`] : []),
    `target=${draft.target}`,
    ...(draft.rules ? [`rules=${draft.rules}`] : []),
  ].join(" ");
}

/** @param {(string | null | undefined)[]} names */
const spellList = (names) => names.filter(Boolean).join(",") || "-";
