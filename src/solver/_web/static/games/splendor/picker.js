// The dialogs in which the builder's places are filled.

import { button, dialog, radios } from "../../controls.js";
import { h, refill, times } from "../../dom.js";
import { cardWords, costs, nobleWords } from "./cards.js";
import { inUse, ROW } from "./draft.js";
import { cardFinder, nobleFinder, tileFace } from "./gallery.js";

/** The table's places in the order of entry: the nobles, then the rows from the top. */
export function placesOf({ nobles, rows, seats }) {
  const noble = (at) => ({ name: `Noble ${at + 1}`, pieces: nobles, at, row: null });
  const card = (row) => (at) => ({
    name: `Level ${row.level} card ${at + 1}`,
    pieces: row.cards,
    at,
    row,
  });
  return [...times(seats.length + 1, noble), ...rows.flatMap((row) => times(ROW, card(row)))];
}

export const isOpen = ({ pieces, at, row }) => !pieces[at] && !row?.out;

function open(title, content, onClose) {
  const element = dialog(title, () => content, "Close");
  element.classList.add("picker");
  element.addEventListener("close", onClose);
  return element;
}

/** The names that cannot be picked for a place that now holds `current`. */
function taken(draft, current) {
  const used = inUse(draft);
  used.delete(current?.name);
  return used;
}

/** Fills the named place, then each empty one after it, at one tap a piece. */
export function fillTable(draft, box, name, onChange, onClose) {
  const [places, content] = [placesOf(draft), h("div.stack")];
  const show = (place) => {
    const { pieces, at, row } = place;
    const fellows = places.filter((other) => other.pieces === pieces);
    const put = (piece) => {
      const skipping = !piece && !pieces[at];
      pieces[at] = piece;
      if (row) row.out = !piece || (row.out && fellows.some((one) => !pieces[one.at]));
      onChange();
      const later = places.slice(places.indexOf(skipping ? fellows.at(-1) : place) + 1);
      const next = [...(piece ? fellows : []), ...later].find(isOpen);
      return next ? show(next) : element.close();
    };
    const used = taken(draft, pieces[at]);
    const cards = box.cards.filter(({ level }) => level === row?.level);
    const none = row ? "The deck has run out" : pieces[at] ? "No noble here" : "No more nobles";
    element.querySelector("h2").textContent = place.name;
    refill(
      content,
      h(
        "div.so-far",
        fellows.map((other) => thumbnail(other, other === place, () => show(other))),
      ),
      row ? cardFinder(cards, put, used) : nobleFinder(box.nobles, put, used),
      h(
        "div.row",
        button(none, () => put(null)),
      ),
    );
    if (!element.contains(document.activeElement)) content.querySelector("button").focus();
  };
  const element = open("Fill the table", content, onClose);
  show(places.find((place) => place.name === name));
}

function thumbnail({ name, pieces, at, row }, current, onclick) {
  const piece = pieces[at];
  const words = piece ? (row ? cardWords : nobleWords)(piece) : "empty";
  const face = piece ? (row ? tileFace(piece) : costs(piece.cost)) : at + 1;
  const attributes = { "aria-label": `${name}: ${words}`, "aria-current": current && "true" };
  return button(face, onclick, { class: piece ? "tile" : "tile empty", ...attributes });
}

/** A reserved card may be of any level, or one that was not seen. */
export function fillHand(draft, box, name, hand, at, onClose) {
  const content = h("div.stack");
  const put = (card) => {
    hand[at] = card;
    element.close();
  };
  const show = (level) => {
    const levels = times(3, (index) => [index + 1, index + 1]);
    const cards = box.cards.filter((card) => card.level === level);
    const known = (card) => put({ ...card, hidden: Boolean(hand[at]?.hidden) });
    refill(
      content,
      radios("Level", levels, level, show),
      cardFinder(cards, known, taken(draft, hand[at])),
      h(
        "div.row",
        button(`An unseen level ${level} card`, () => put({ name: null, level, hidden: true })),
        button("No card", () => put(null)),
      ),
    );
  };
  const element = open(name, content, onClose);
  show(hand[at]?.level ?? 1);
}
