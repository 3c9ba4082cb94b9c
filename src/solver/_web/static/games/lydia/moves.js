// Shows a move: on the table, and as a line of pictures.

import { clause } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { capital } from "../../words.js";
import { any, gate, goods, merchant } from "./art.js";
import { cardInline } from "./cards.js";

export function spots({ action, place, merchant: who, card }) {
  if (action === "take" && place === "fountain") return [`merchant:${who}`];
  if (action === "influence") return ["track"];
  return card ? [`card:${card.name}`] : place ? [`place:${place}`] : [];
}

const placeOf = (place) => (place === "fountain" ? "the fountain" : gate(place));

export function sketch(parts, { scene }) {
  const { action, merchant: who, place, copies, card, payment, income } = parts;
  const verb = (text = capital(action)) => h("b", text);
  const gain = any(income) && clause("for", goods(income));
  switch (action) {
    case "draw":
    case "keep":
      return [verb(), merchant(who)];
    case "swap":
      return [verb("Swap for"), merchant(who)];
    case "place": {
      const copy = copies && clause("as", merchant(copies));
      return [verb(), merchant(who), clause("at", placeOf(place)), copy, gain];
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
      return any(payment) ? [verb(), goods(payment), gain] : [verb(), "nothing"];
    case "stop":
      return verb("Leave the market");
    case "take":
      return [verb(), merchant(who), place !== "fountain" && clause("from", gate(place))];
    default:
      return [
        verb(),
        cardInline(card, scene),
        any(payment) ? clause("for", goods(payment)) : "free",
      ];
  }
}

export const sketchPrize = ({ kind, face }, { scene }) => [
  cardInline(face, scene),
  kind === "development" && " developed",
];
