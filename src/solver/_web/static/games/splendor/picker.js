// The dialogs in which the builder's places for cards and nobles are filled.

import { button, dialog, radios } from "../../controls.js";
import { h, refill, times } from "../../dom.js";
import { cardWords, costs, nobleWords } from "./cards.js";
import { namesInUse } from "./draft.js";
import { cardFinder, nobleFinder, tileFace } from "./gallery.js";

/** @import { Draft, Row, Seat } from "./draft.js" */
/** @import { Catalogue } from "./gallery.js" */

/** @typedef {Splendor.Card | Splendor.Noble} Piece */

/**
 * Where one card or noble lies: at `pieces[index]`.
 * @typedef {object} Place
 * @property {string} name
 * @property {(Piece | null)[]} pieces the draft's nobles, or the cards of one row
 * @property {number} index
 * @property {Row | null} row null for a noble
 */

/**
 * The table's places in the order of entry: the nobles, then the rows from the top.
 * @param {Draft} draft
 * @returns {Place[]}
 */
export function placesOf({ nobles, rows, seats }) {
  const noblePlaces = times(seats.length + 1, (index) => ({
    name: `Noble ${index + 1}`,
    pieces: nobles,
    index,
    row: null,
  }));
  const cardPlaces = rows.flatMap((row) =>
    row.cards.map((_, index) => ({
      name: `Level ${row.level} card ${index + 1}`,
      pieces: row.cards,
      index,
      row,
    })),
  );
  return [...noblePlaces, ...cardPlaces];
}

/** @param {Place} place */
export const needsFilling = ({ pieces, index, row }) => !pieces[index] && !row?.out;

/** @param {Piece} piece */
export const pieceWords = (piece) => ("needs" in piece ? nobleWords(piece) : cardWords(piece));

/**
 * @param {string} title
 * @param {Content} content
 * @param {() => void} onClose
 */
function openPicker(title, content, onClose) {
  const element = dialog(title, () => content, "Close");
  element.classList.add("picker");
  element.addEventListener("close", onClose);
  return element;
}

/**
 * The names that cannot be picked for a place that now holds `current`.
 * @param {Draft} draft
 * @param {Piece | null | undefined} current
 */
function unavailable(draft, current) {
  const used = namesInUse(draft);
  if (current) used.delete(current.name);
  return used;
}

/**
 * Fills the named place, then each empty one after it, with one tap for each piece.
 * @param {Draft} draft
 * @param {Catalogue} catalogue
 * @param {string} name
 * @param {() => void} onChange
 * @param {() => void} onClose
 */
export function fillTable(draft, catalogue, name, onChange, onClose) {
  const places = placesOf(draft);
  const content = h("div.stack");
  /** @param {Place} place */
  const show = (place) => {
    const { pieces, index, row } = place;
    const group = places.filter((other) => other.pieces === pieces);
    /** @param {Piece | null} piece */
    const put = (piece) => {
      // Leaving an empty place empty skips the rest of its row, or the remaining nobles.
      const last = !piece && !pieces[index] ? group[group.length - 1] : place;
      pieces[index] = piece;
      if (row) row.out = !piece || (row.out && row.cards.includes(null));
      onChange();
      const later = places.slice(places.indexOf(last) + 1);
      const next = [...(piece ? group : []), ...later].find(needsFilling);
      if (next) show(next);
      else element.close();
    };
    const used = unavailable(draft, pieces[index]);
    const cards = catalogue.cards.filter(({ level }) => level === row?.level);
    const noNoble = pieces[index] ? "No noble here" : "No more nobles";
    const leaveEmpty = button(row ? "The deck has run out" : noNoble, () => put(null));
    const thumbnails = group.map((other) => thumbnail(other, other === place, () => show(other)));
    element.querySelector("h2")?.replaceChildren(place.name);
    refill(
      content,
      h("div.so-far", thumbnails),
      row ? cardFinder(cards, put, used) : nobleFinder(catalogue.nobles, put, used),
      h("div.row", leaveEmpty),
    );
    if (!element.contains(document.activeElement)) content.querySelector("button")?.focus();
  };
  const element = openPicker("Fill the table", content, onClose);
  show(places.find((place) => place.name === name) ?? places[0]);
}

/**
 * @param {Place} place
 * @param {boolean} current
 * @param {() => void} onclick
 */
function thumbnail({ name, pieces, index }, current, onclick) {
  const piece = pieces[index];
  const face = piece && ("needs" in piece ? costs(piece.needs) : tileFace(piece));
  return button(face ?? index + 1, onclick, {
    class: piece ? "tile" : "tile empty",
    "aria-label": `${name}: ${piece ? pieceWords(piece) : "empty"}`,
    "aria-current": current && "true",
  });
}

/**
 * Fills one place in a hand. Its card may be of any level, or one that was not seen.
 * @param {Draft} draft
 * @param {Catalogue} catalogue
 * @param {string} name
 * @param {Seat["reserved"]} hand
 * @param {number} index
 * @param {() => void} onClose
 */
export function fillHand(draft, catalogue, name, hand, index, onClose) {
  const content = h("div.stack");
  const current = hand[index];
  /** @param {Splendor.Reserved | null} held */
  const put = (held) => {
    hand[index] = held;
    element.close();
  };
  /** @param {number} level */
  const show = (level) => {
    const cards = catalogue.cards.filter((card) => card.level === level);
    const hidden = Boolean(current?.hidden);
    refill(
      content,
      radios("Level", numberChoices(1, draft.rows.length), level, show),
      cardFinder(cards, (card) => put({ card, level, hidden }), unavailable(draft, current?.card)),
      h(
        "div.row",
        button(`An unseen level ${level} card`, () => put({ card: null, level, hidden: true })),
        button("No card", () => put(null)),
      ),
    );
  };
  const element = openPicker(name, content, onClose);
  show(current?.level ?? 1);
}

/**
 * The choices for `radios` of each whole number in a range.
 * @param {number} first
 * @param {number} last
 * @returns {[number, number][]}
 */
export const numberChoices = (first, last) =>
  times(last - first + 1, (index) => [first + index, first + index]);
