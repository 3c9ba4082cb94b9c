// What the boards of all games are made of.

import { h } from "../dom.js";

export const badge = (seat) => h(`span.badge.seat-${seat}`, { title: `Seat ${seat}` }, seat);

/** Something that a move can touch. `label` says in words what the picture shows. */
export function spot(tag, name, label, attributes, ...children) {
  const common = { type: "button", "data-spot": name, "data-key": name, "aria-label": label };
  return h(`button.${tag}`, { ...common, title: label, ...attributes }, children);
}

/** A picture that is not a control. */
export function figure(tag, label, attributes, ...children) {
  return h(tag, { role: "img", "aria-label": label, title: label, ...attributes }, children);
}

export function amount(count, icon, name) {
  return figure("span.amount", `${count} ${name}`, {}, count, icon);
}

/** A word and its picture, which a line break never parts. */
export const clause = (word, ...picture) => h("span.clause", h("span.faint", word), picture);

/** Marks what the mover can pay for. */
export const tick = () => h("span.flag.buyable", "✓");

export function playerPanel(view, names, seat, unit, ...children) {
  const tag = view.winners?.includes(seat) ? "winner" : view.turn === seat && "to move";
  return h(
    "section.player",
    { class: tag && "to-move", "aria-label": names[seat - 1], "data-spot": `player:${seat}` },
    h(
      "header",
      badge(seat),
      h("b", names[seat - 1]),
      tag && h("span.tag", tag),
      h("span.score", view.scores[seat - 1], h("small", unit)),
    ),
    children,
  );
}
