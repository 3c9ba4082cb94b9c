// Shows a move: as the spots that it touches on the table, and as a line of pictures.

import { clause } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { gate, goods, hasGoods, merchant } from "./art.js";
import { cardInline } from "./cards.js";

/** @param {Lydia.Parts} parts */
export function spots({ action, place, merchant: taken, card }) {
  if (action === "take" && place === "fountain") return [`merchant:${taken}`];
  if (action === "influence") return ["track"];
  if (card) return [`card:${card.name}`];
  return place ? [`place:${place}`] : [];
}

/** @param {Server.SpotView} cause */
export function causeSpots({ kind, name, seat }) {
  if (kind === "hand") return [`player:${seat}`];
  if (kind === "gate") return [`place:${name}`];
  if (kind === "fountain") return ["place:fountain", `merchant:${name}`];
  return [kind === "influence" ? "track" : `card:${name}`];
}

/**
 * @param {Lydia.Parts} parts
 * @param {Lydia.View} view
 * @returns {Content}
 */
export function sketch(parts, { board }) {
  const { action, place, copies, card, payment, income } = parts;
  const verb = (text = capital(action)) => h("b", text);
  const figure = merchant(parts.merchant);
  const gain = hasGoods(income) && clause("for", goods(income));
  switch (action) {
    case "draw":
    case "keep":
      return [verb(), figure];
    case "swap":
      return [verb("Swap for"), figure];
    case "place": {
      const copy = copies && clause("as", merchant(copies));
      const destination = place === "fountain" ? "the fountain" : gate(place);
      return [verb(), figure, clause("at", destination), copy, gain];
    }
    case "accept":
      return [verb(), "the king's gift", goods(income)];
    case "decline":
      return [verb(), "the king's gift"];
    case "king":
      return [verb("Move the king"), clause("to", gate(place))];
    case "influence":
      return [verb("Gain influence"), gain];
    case "convert":
      return hasGoods(payment) ? [verb(), goods(payment), gain] : [verb(), "nothing"];
    case "stop":
      return verb("Leave the market");
    case "take":
      return [verb(), figure, place !== "fountain" && clause("from", gate(place))];
    default:
      return [
        verb(),
        card && cardInline(card, board),
        hasGoods(payment) ? clause("for", goods(payment)) : "free",
      ];
  }
}

/**
 * @param {Prize<Lydia.Card>} prize
 * @param {Lydia.View} view
 */
export const sketchPrize = ({ kind, face }, { board }) => [
  cardInline(face, board),
  kind === "development" && " developed",
];
