// Makes cards and tokens travel from where they were to where they are, when the table is redrawn.
//
// A game only labels what each element holds, with holds(). A piece travels when one place has lost
// it and another has gained it, so this works for a move, a draw and a step back alike.

import { h } from "../dom.js";

const FLIGHT_MILLISECONDS = 450;
const STAGGER_MILLISECONDS = 40;
// With more pieces than this on their way, the table has jumped to a far position.
const MAX_FLIGHTS = 24;

/**
 * One piece where it lies. Its box is measured from the table's corner.
 * @typedef {object} Sighting
 * @property {string} name
 * @property {string[]} countsAs
 * @property {string} place
 * @property {HTMLElement} element
 * @property {boolean} counted whether the element shows a count, and not this one piece
 * @property {DOMRect} box
 * @property {string} fontSize
 */

/**
 * The attributes that say what an element shows: one piece, or a `count` of like pieces.
 * `countsAs` names the counts that the piece may join or come from, as a card comes from its deck.
 * @param {string} name
 * @param {string} place
 * @param {{ count?: number, countsAs?: string[] }} [options]
 * @returns {Attributes}
 */
export const holds = (name, place, { count, countsAs = [] } = {}) => ({
  "data-holds": JSON.stringify({ name, place, count, countsAs }),
});

/** The attributes of the element where pieces enter and leave the game. */
export const SUPPLY = { "data-supply": true };

/**
 * Calls `redraw`, and animates what it has moved.
 * @param {HTMLElement} table
 * @param {() => void} redraw
 */
export function withTravel(table, redraw) {
  if (!table.isConnected || matchMedia("(prefers-reduced-motion: reduce)").matches) return redraw();
  const before = piecesOn(table);
  redraw();
  const flights = flightsBetween(before, piecesOn(table));
  const supply = table.querySelector("[data-supply]");
  const shown = supply ? flights : flights.filter(({ from, to }) => from && to);
  if (shown.length > MAX_FLIGHTS) return;
  const supplyBox = boxOn(table, supply ?? table);
  for (const [order, { from, to }] of shown.entries()) fly(table, from, to, supplyBox, order);
}

/**
 * @param {Element} table
 * @param {Element} element
 */
function boxOn(table, element) {
  const [corner, box] = [table.getBoundingClientRect(), element.getBoundingClientRect()];
  const [x, y] = [box.x - corner.x - table.clientLeft, box.y - corner.y - table.clientTop];
  return new DOMRect(x, y, box.width, box.height);
}

/**
 * @param {HTMLElement} table
 * @returns {Sighting[]}
 */
function piecesOn(table) {
  const elements = /** @type {HTMLElement[]} */ ([...table.querySelectorAll("[data-holds]")]);
  return elements.flatMap((holder) => {
    const { count, ...piece } = JSON.parse(holder.dataset.holds ?? "");
    const counted = count !== undefined;
    const element = (counted && holder.querySelector(".icon")) || holder;
    const { fontSize } = getComputedStyle(element);
    return Array(count ?? 1).fill({
      ...piece,
      element,
      counted,
      box: boxOn(table, element),
      fontSize,
    });
  });
}

/** @type {((a: Sighting, b: Sighting) => boolean)[]} from the surest sign of being one piece */
const MATCHES = [
  (a, b) => a.name === b.name && a.place === b.place,
  (a, b) => a.name === b.name,
  (a, b) => a.countsAs.includes(b.name) || b.countsAs.includes(a.name),
];

/**
 * A piece without `from` has entered the game, and one without `to` has left it.
 * @param {Sighting[]} before
 * @param {Sighting[]} after
 * @returns {{ from?: Sighting, to?: Sighting }[]}
 */
function flightsBetween(before, after) {
  const flights = [];
  let departed = before;
  const arrived = [...after];
  for (const matches of MATCHES) {
    const unmatched = [];
    for (const from of departed) {
      const index = arrived.findIndex((to) => matches(from, to));
      if (index < 0) unmatched.push(from);
      else flights.push({ from, to: arrived.splice(index, 1)[0] });
    }
    departed = unmatched;
  }
  return [
    ...flights.filter(({ from, to }) => from.place !== to.place),
    ...departed.map((from) => ({ from })),
    ...arrived.map((to) => ({ to })),
  ];
}

/**
 * Flies a copy of the piece, so that the table itself can be used at once.
 * @param {HTMLElement} table
 * @param {Sighting | undefined} from
 * @param {Sighting | undefined} to
 * @param {DOMRect} supplyBox
 * @param {number} order
 */
function fly(table, from, to, supplyBox, order) {
  const model = [from, to].find((end) => end && !end.counted) ?? from ?? to;
  if (!model) return;
  const { width, height } = model.box;
  const copy = /** @type {HTMLElement} */ (model.element.cloneNode(true));
  // A worker on a card travels by itself, and a tick is no part of the card.
  for (const element of copy.querySelectorAll("[data-holds], .flag")) element.remove();
  for (const name of ["data-spot", "data-holds", "data-key"]) copy.removeAttribute(name);
  Object.assign(copy.style, {
    width: `${width}px`,
    height: `${height}px`,
    fontSize: model.fontSize,
  });
  const carrier = h("span.travelling", { inert: true, "aria-hidden": "true" }, copy);
  /** @param {Sighting | undefined} end */
  const keyframe = (end) => {
    const box = end?.box ?? supplyBox;
    const [x, y] = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2];
    const scale = end ? Math.min(box.width / width, 1.5) : 0.6;
    return { translate: `${x}px ${y}px`, scale, opacity: end ? 1 : 0.3 };
  };
  const delay = order * STAGGER_MILLISECONDS;
  table.append(carrier);
  const flight = carrier.animate([keyframe(from), keyframe(to)], {
    duration: FLIGHT_MILLISECONDS,
    delay,
    easing: "ease-in-out",
    fill: "both",
  });
  flight.onfinish = () => carrier.remove();
  if (to && !to.counted) to.element.animate({ opacity: [0, 0] }, FLIGHT_MILLISECONDS + delay);
}
