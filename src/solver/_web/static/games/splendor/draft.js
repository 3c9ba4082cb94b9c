// A position being built, which the browser keeps until it is finished or given up.
// Any place for a card or a noble may be empty. A row is `out` once its deck is said to be.

import { times } from "../../dom.js";
import { recall, remember } from "../../memory.js";
import { counted } from "./notation.js";

export const ROW = 4;

export const keptDraft = () => recall("draft");
export const hasDraft = () => keptDraft() !== null;
export const keepDraft = (draft) => remember("draft", draft);
export const dropDraft = () => remember("draft", null);

export const emptySeat = () => ({ tokens: {}, bonuses: {}, points: 0, reserved: [] });

export function draftOf({ scene, text }) {
  const { rows, nobles, seats, turn, gone, target, rules } = structuredClone(scene);
  const row = ({ level, cards }) => ({
    level,
    cards: cards.map((card) => (card.name ? card : null)),
    out: cards.some((card) => !card.name && !card.waiting),
  });
  return { from: text, rows: rows.map(row), nobles, seats, turn, gone, target, rules };
}

/** The same seats and rules, with nothing on the table. */
export const cleared = (draft) => ({
  ...draft,
  rows: draft.rows.map(({ level }) => ({ level, cards: [], out: false })),
  nobles: [],
  seats: draft.seats.map(emptySeat),
  turn: 1,
  gone: [],
});

/** The names of the cards and nobles that lie somewhere. */
export function inUse({ rows, nobles, seats }) {
  const pieces = [rows.map((row) => row.cards), nobles, seats.map((seat) => seat.reserved)];
  return new Set(pieces.flat(2).map((piece) => piece?.name));
}

export const rowField = (level) => `L${level}`;
export const seatField = (seat) => `p${seat}`;

export function textOf(draft) {
  const list = (pieces, spell) => pieces.filter(Boolean).map(spell).join(",") || "-";
  const held = ({ name, level, hidden }) => (hidden ? "h" : "") + (name ?? level);
  const seat = ({ tokens, bonuses, points, reserved }) =>
    `${counted(tokens)}/${counted(bonuses)}/${points}/${list(reserved, held)}`;
  const used = inUse(draft);
  const gone = draft.gone.filter((name) => !used.has(name));
  return [
    "splendor",
    ...draft.rows.map(
      ({ level, cards }) => `${rowField(level)}=${times(ROW, (at) => cards[at]?.name ?? "-")}`,
    ),
    `nobles=${list(draft.nobles, (noble) => noble.name)}`,
    ...draft.seats.map((each, at) => `${seatField(at + 1)}=${seat(each)}`),
    `turn=${draft.turn}`,
    ...(gone.length ? [`gone=${gone}`] : []),
    `target=${draft.target}`,
    ...(draft.rules ? [`rules=${draft.rules}`] : []),
  ].join(" ");
}
