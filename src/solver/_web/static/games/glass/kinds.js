// Pictures of materials and kinds of experience. A component set names and colours them freely, so
// each is looked up by its name in the board's lists.

import { gem } from "../../art/gems.js";
import { amount, figure } from "../../board/pieces.js";
import { holds } from "../../board/travel.js";
import { h, svg } from "../../dom.js";

// The shape of each material's gem, in the set's order.
const CUTS = ["triangle", "drop", "oblong", "diamond", "round", "hexagon"];
// Other kinds of experience are shown as their letter.
const EXPERIENCE_PATHS = new Map([
  ["ring", "M11 7a7 7 0 1 0 .01 0zm0 2.8a4.2 4.2 0 1 1-.01 0zM8.5 1h5l2 2.5L11 7.5 6.5 3.5z"],
  [
    "necklace",
    "M1.5 2h2.8q1 9 6.7 9t6.7-9h2.8q-.7 10-7.5 11.5l2.5 3.5-4.5 4.5L6.5 17 9 13.5Q2.2 12 1.5 2z",
  ],
  ["crown", "M3 19L1 5l6 5 4-7.5 4 7.5 6-5-2 14z"],
]);

/** @typedef {(board: Glass.Board, name: string) => Content} Icon */

/** @type {Icon} */
export function materialIcon(board, name) {
  const index = board.materials.findIndex((kind) => kind.name === name);
  return gem(board.materials[index].colour || "white", CUTS[index]);
}

/** @type {Icon} */
export function experienceIcon(board, name) {
  const path = EXPERIENCE_PATHS.get(name);
  if (!path) return h("span.lettered", board.experience.find((kind) => kind.name === name)?.letter);
  const frame = { viewBox: "0 0 22 22", "aria-hidden": "true" };
  return svg("svg.icon.jewel", frame, svg("path", { d: path }));
}

/**
 * An icon with its name for a screen reader.
 * @param {Glass.Board} board
 * @param {string} name of a material or a kind of experience
 * @param {Icon} icon
 */
export const kindLabel = (board, name, icon) => figure("span.sort", name, {}, icon(board, name));

/**
 * @param {Glass.Kind[]} kinds
 * @param {Glass.Amounts} amounts
 * @param {(name: string) => Content} icon
 * @param {string} [holder] the place of a player's own amounts, which show their zeros and travel
 */
function amountsRow(kinds, amounts, icon, holder) {
  const items = kinds.map(({ name, plural }) => {
    const count = amounts[name];
    if (!count && !holder) return null;
    const element = amount(count, icon(name), count === 1 ? name : plural);
    element.classList.toggle("zero", !count);
    return holder ? h("span", holds(name, holder, { count }), element) : element;
  });
  return h("span.amounts", items);
}

/**
 * @param {Glass.Board} board
 * @param {Glass.Amounts} amounts
 * @param {string} [holder]
 */
export const materialsRow = (board, amounts, holder) =>
  amountsRow(board.materials, amounts, (name) => materialIcon(board, name), holder);

/**
 * @param {Glass.Board} board
 * @param {Glass.Amounts} amounts
 * @param {string} [holder]
 */
export const experienceRow = (board, amounts, holder) =>
  amountsRow(board.experience, amounts, (name) => experienceIcon(board, name), holder);

/**
 * @param {Glass.Board} board
 * @param {string[]} dice the material that each die shows
 */
export const diceRow = (board, dice) =>
  figure(
    "span.clause.snug",
    dice.join(", "),
    {},
    dice.map((name) => materialIcon(board, name)),
  );
