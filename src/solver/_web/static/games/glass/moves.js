// Shows a move: as the spots that it touches on the table, and as a line of pictures.

import { clause } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { inlineCard } from "./cards.js";
import { diceRow, materialsRow } from "./kinds.js";

/** @param {Glass.Parts} parts */
export function spots({ action, row, slot, from_slot }) {
  if (action === "take" || action === "reroll") return ["dice"];
  if (!row || action === "draw") return [];
  const kind = row === "nobles" ? "noble" : "contract";
  return [from_slot, slot].filter(Boolean).map((number) => `${kind}:${number}`);
}

/**
 * @param {Server.SpotView} cause
 * @param {Glass.View} view
 */
export function causeSpots({ kind, name, seat }, { board }) {
  if (kind === "hand") return [`player:${seat}`];
  /** @type {(row: string, cards: ({ name: string } | null)[]) => string[]} */
  const slots = (row, cards) =>
    cards.flatMap((card, index) => (card?.name === name ? `${row}:${index + 1}` : []));
  return [...slots("contract", board.contracts), ...slots("noble", board.nobles)];
}

/**
 * @param {Glass.Parts} parts
 * @param {Glass.View} view
 * @returns {Content}
 */
export function sketch({ action, contract, noble, slot, from_slot, dice, payment }, { board }) {
  const verb = (text = capital(action)) => h("b", text);
  const card = contract ?? noble;
  const picture = card && inlineCard(board, card);
  switch (action) {
    case "bid":
      return [verb("Worker"), clause(`on #${slot}`, picture)];
    case "move":
      return [verb("Move worker"), clause(`#${from_slot} to #${slot}`, picture)];
    case "stay":
      return verb("Leave the workers");
    case "roll":
    case "take":
      return [verb(), diceRow(board, dice)];
    case "reroll":
      return verb(dice.length > 2 ? `Roll ${dice.length - 1} dice again` : "Roll the last die");
    case "pay":
      return [verb(), materialsRow(board, payment)];
    case "bribe":
      return [verb(), picture, clause("for", noble?.bribe)];
    case "draw":
      return card ? [contract ? "New contract" : "New noble", picture] : "The deck has run out";
    default:
      return [verb(), picture];
  }
}

/**
 * @param {Prize<Glass.Contract | Glass.Noble>} prize
 * @param {Glass.View} view
 */
export const sketchPrize = ({ face }, { board }) => inlineCard(board, face);
