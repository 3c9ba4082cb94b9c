// Shows a move: on the table, and as a line of pictures.

import { clause, figure } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { diceRow, experience, materials } from "./sorts.js";

export function spots({ action, row, slot, from_slot }) {
  if (action === "take" || action === "reroll") return ["dice"];
  if (!row || action === "draw") return [];
  const kind = row === "nobles" ? "noble" : "contract";
  return [from_slot, slot].filter(Boolean).map((at) => `${kind}:${at}`);
}

export const stars = (fame) => (fame > 3 ? `${fame}★` : "★".repeat(fame));

export const contractInline = (scene, { words, cost, experience: gain }) =>
  figure(
    "span.contract-inline",
    capital(words),
    {},
    materials(scene, cost),
    experience(scene, gain),
  );

export const nobleInline = (scene, { words, fame, needs }) =>
  figure("span.patron-inline", capital(words), {}, h("b", stars(fame)), experience(scene, needs));

export function sketch({ action, contract, noble, slot, from_slot, dice, payment }, { scene }) {
  const verb = (text = capital(action)) => h("b", text);
  const card = contract ? contractInline(scene, contract) : noble && nobleInline(scene, noble);
  switch (action) {
    case "bid":
      return [verb("Worker"), clause(`on #${slot}`, card)];
    case "move":
      return [verb("Move worker"), clause(`#${from_slot} to #${slot}`, card)];
    case "stay":
      return verb("Leave the workers");
    case "roll":
    case "take":
      return [verb(), diceRow(scene, dice)];
    case "reroll":
      return verb(dice.length > 2 ? `Roll ${dice.length - 1} dice again` : "Roll the last die");
    case "pay":
      return [verb(), materials(scene, payment)];
    case "bribe":
      return [verb(), card, clause("for", noble.bribe)];
    case "draw":
      return card ? [contract ? "New contract" : "New noble", card] : "The deck has run out";
    default:
      return [verb(), card];
  }
}

export const sketchPrize = ({ kind, face }, { scene }) =>
  (kind === "noble" ? nobleInline : contractInline)(scene, face);
