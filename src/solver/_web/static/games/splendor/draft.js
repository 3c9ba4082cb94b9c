// A position being built. Any place for a card or a noble may be empty.

import { counted } from "./notation.js";

export const emptySeat = () => ({ tokens: {}, bonuses: {}, points: 0, reserved: [] });

export function draftOf({ scene }) {
  const { rows, nobles, seats, turn, gone, target, rules } = structuredClone(scene);
  return {
    rows: rows.map(({ level, cards }) => ({
      level,
      cards: cards.map((card) => (card.name ? card : null)),
    })),
    nobles,
    seats,
    turn,
    gone,
    target,
    rules,
  };
}

/** The names of the cards and nobles that lie somewhere. */
export function inUse({ rows, nobles, seats }) {
  const pieces = [rows.map((row) => row.cards), nobles, seats.map((seat) => seat.reserved)];
  return new Set(pieces.flat(2).map((piece) => piece?.name));
}

export function textOf(draft) {
  const list = (pieces, spell) => pieces.filter(Boolean).map(spell).join(",") || "-";
  const held = ({ name, level, hidden }) => (hidden ? "h" : "") + (name ?? level);
  const used = inUse(draft);
  const gone = draft.gone.filter((name) => !used.has(name));
  return [
    "splendor",
    ...draft.rows.map(
      ({ level, cards }) => `L${level}=${[0, 1, 2, 3].map((at) => cards[at]?.name ?? "-")}`,
    ),
    `nobles=${list(draft.nobles, (noble) => noble.name)}`,
    ...draft.seats.map(
      ({ tokens, bonuses, points, reserved }, at) =>
        `p${at + 1}=${counted(tokens)}/${counted(bonuses)}/${points}/${list(reserved, held)}`,
    ),
    `turn=${draft.turn}`,
    ...(gone.length ? [`gone=${gone}`] : []),
    `target=${draft.target}`,
    ...(draft.rules ? [`rules=${draft.rules}`] : []),
  ].join(" ");
}
