// The places for pieces in Build, and the dialog in which they are filled with one tap each.

import { button, dialog, radios } from "../controls.js";
import { h, refill, times } from "../dom.js";
import { noteChange } from "../presses.js";
import { spot } from "./pieces.js";

/**
 * How one kind of piece is drawn and picked.
 * @template Piece
 * @typedef {object} PieceKind
 * @property {(piece: Piece | null) => string} classes of a place's button, joined by dots
 * @property {(piece: Piece) => Content} face
 * @property {(piece: Piece) => string} words
 * @property {(onPick: (piece: Piece) => void, current: Piece | null) => Content} finder
 * @property {string} [caption] says what an empty place takes
 * @property {(piece: Piece) => Content} [tile] a smaller face, for the top of the dialog
 */

/**
 * Places that take the same kind of piece, such as the nobles or one player's cards.
 * @template [Piece=any]
 * @typedef {object} Row
 * @property {string} name such as "Noble". Several places are called "Noble 1" and so on.
 * @property {(Piece | null)[]} pieces a list in the draft, which is edited in place
 * @property {PieceKind<Piece>} kind
 * @property {number} dealt how many places a new table asks for
 * @property {string} [help] a line that says what to pick
 * @property {number} [most] makes it a list without gaps, which may grow to this length
 * @property {boolean} [addsSeveral] whether the dialog stays open after adding to such a list
 * @property {string} [emptyAnswer] the button that empties a place; without it, all must be filled
 * @property {EmptyQuestion} [question] asked at the end if a place is empty
 * @property {() => void} [onChange]
 */

/**
 * @typedef {object} EmptyQuestion
 * @property {string} title
 * @property {string} text
 * @property {string} yes
 * @property {boolean} [always] ask even if the user emptied the place with `emptyAnswer`
 */

/** @typedef {{ name: string, row: Row, index: number }} Place */

/**
 * What the dialog needs from the builder.
 * @typedef {object} Table
 * @property {() => Row[]} rows in the order of entry
 * @property {{ closed: string[] }} draft `closed` names the rows whose gaps are meant
 * @property {() => void} redraw
 */

const MAX_THUMBNAILS = 5;

/**
 * A list that may grow has one empty place at its end.
 * @param {Row} row
 * @returns {Place[]}
 */
export function placesOf(row) {
  const { name, pieces, dealt, most } = row;
  const count = most ? Math.max(Math.min(pieces.length + 1, most), pieces.length) : dealt;
  return times(count, (index) => ({
    name: (most ?? dealt) > 1 ? `${name} ${index + 1}` : name,
    row,
    index,
  }));
}

/** @param {Place} place */
const pieceAt = ({ row, index }) => row.pieces[index] ?? null;

/**
 * Whether the place is dealt a piece, has none, and the user has not said why.
 * @param {Place} place
 * @param {string[]} closed
 */
export const isUnfilled = (place, closed) =>
  place.index < place.row.dealt && !pieceAt(place) && !closed.includes(place.row.name);

/** @param {Place} place */
function placeLabel(place) {
  const piece = pieceAt(place);
  return `${place.name}: ${piece ? place.row.kind.words(piece) : "empty"}`;
}

/**
 * @param {Place} place
 * @param {Attributes} attributes
 */
export function placeButton(place, attributes) {
  const [piece, { kind }] = [pieceAt(place), place.row];
  const picture = piece ? kind.face(piece) : [h("span.sign", "+"), kind.caption];
  const classes = kind.classes(piece) + (piece ? "" : ".gap");
  return spot(classes, place.name, placeLabel(place), attributes, picture);
}

/**
 * One piece in a finder.
 * @template Piece
 * @param {PieceKind<Piece>} kind
 * @param {Piece} piece
 * @param {string} name
 * @param {(piece: Piece) => void} onPick
 */
export const pieceButton = (kind, piece, name, onPick, disabled = false) =>
  h(
    `button.piece.${kind.classes(piece)}`,
    {
      type: "button",
      "aria-label": kind.words(piece),
      "data-name": name,
      disabled,
      onclick: () => onPick(piece),
    },
    kind.face(piece),
  );

/**
 * A finder that shows one deck at a time.
 * @template Deck
 * @param {string} legend
 * @param {[Deck, Content][]} decks
 * @param {Deck} first
 * @param {(deck: Deck) => Content} finderOf
 */
export function finderByDeck(legend, decks, first, finderOf) {
  const element = h("div.stack");
  /** @type {(deck: Deck) => void} */
  const show = (deck) => refill(element, radios(legend, decks, deck, show), finderOf(deck));
  show(first);
  return element;
}

/** Fills a place. If that one was empty, it goes on through the unfilled places after it. */
export class PlacePicker {
  #content = h("div.stack", { onclick: noteChange });
  #table;
  #dialog;
  #goesOn;

  /**
   * @param {Table} table
   * @param {Place} first
   * @param {() => void} onClose
   */
  constructor(table, first, onClose) {
    this.#table = table;
    this.#goesOn = !pieceAt(first);
    this.#dialog = dialog("Fill the table", () => this.#content, "Close");
    this.#dialog.classList.add("picker");
    this.#dialog.addEventListener("close", onClose);
    this.#show(first);
  }

  #places() {
    return this.#table.rows().flatMap(placesOf);
  }

  /** @param {Place} place */
  #show(place) {
    const { row, index } = place;
    const current = pieceAt(place);
    const dealt = this.#places().filter((other) => other.index < other.row.dealt);
    const previous = dealt[dealt.findIndex(({ name }) => name === place.name) - 1];
    const canEmpty = row.emptyAnswer && (current || index < row.dealt);
    this.#dialog.querySelector("h2")?.replaceChildren(place.name);
    refill(
      this.#content,
      this.#thumbnails(place),
      row.help && h("p.faint", row.help),
      row.kind.finder((piece) => this.#put(place, piece), current),
      h(
        "div.row",
        canEmpty && button(row.emptyAnswer, () => this.#put(place, null)),
        this.#goesOn && previous && button("Back", () => this.#show(previous), { class: "quiet" }),
      ),
    );
    if (!this.#dialog.contains(document.activeElement)) {
      this.#content.querySelector("button")?.focus();
    }
  }

  /**
   * The row's places up to this one, so that a wrong tap is seen and can be corrected.
   * @param {Place} current
   */
  #thumbnails({ row, index }) {
    const first = Math.max(index + 1 - MAX_THUMBNAILS, 0);
    const places = placesOf(row).slice(first, first + MAX_THUMBNAILS);
    const thumbnails = places.map((place) => {
      const [piece, { tile }] = [pieceAt(place), row.kind];
      const onclick = () => this.#show(place);
      const attributes = { "aria-current": place.index === index && "true" };
      if (!tile) return placeButton(place, { ...attributes, onclick, "data-spot": null });
      return button(piece ? tile(piece) : place.index + 1, onclick, {
        ...attributes,
        class: piece ? "tile" : "tile empty",
        "aria-label": placeLabel(place),
      });
    });
    return places.length > 1 && h("div.so-far", thumbnails);
  }

  /**
   * @param {Place} shown
   * @param {unknown} piece null empties the place
   */
  #put(shown, piece) {
    // The draft's lists are replaced when its seats or its set change.
    const place = this.#places().find(({ name }) => name === shown.name) ?? shown;
    const { row, index } = place;
    const { draft } = this.#table;
    const wasEmpty = !pieceAt(place);
    if (row.most && !piece) row.pieces.splice(index, 1);
    else row.pieces[index] = piece;
    const gapsAreMeant = piece
      ? draft.closed.includes(row.name) && !placesOf(row).every(pieceAt)
      : !row.question?.always;
    draft.closed = draft.closed.filter((name) => name !== row.name);
    if (gapsAreMeant) draft.closed.push(row.name);
    row.onChange?.();
    this.#table.redraw();
    const next = this.#goesOn && this.#nextPlace(place, wasEmpty);
    if (next) this.#show(next);
    else this.#dialog.close();
  }

  /**
   * @param {Place} place that was just filled or emptied
   * @param {boolean} wasEmpty
   */
  #nextPlace(place, wasEmpty) {
    const places = this.#places();
    const inRow = places.filter(({ row }) => row.name === place.row.name);
    if (place.index >= place.row.dealt) {
      return place.row.addsSeveral && inRow.find((other) => !pieceAt(other));
    }
    // Leaving an empty place empty skips the rest of its row.
    const skipsRow = wasEmpty && !pieceAt(place);
    const later = places.slice(places.indexOf(inRow[inRow.length - 1]) + 1);
    const { closed } = this.#table.draft;
    return [...(skipsRow ? [] : inRow), ...later].find((other) => isUnfilled(other, closed));
  }
}
