// Icons and words for goods, merchants and gates. So that colour is never the only cue, each good
// has its own shape, and merchants and gates show their initial.

import { amount, figure } from "../../board/pieces.js";
import { h, svg } from "../../dom.js";
import { listed, plural } from "../../words.js";

/**
 * The SVG paths of each good: its outline, then the lines drawn over it.
 * @type {Record<string, [string, string]>}
 */
const GOODS = {
  red: [
    "M19 3q4 6-2 10l-6 1.5-3 3q0 3.5-3 3l-.5-2.5L2 17.5q-.5-3 3-3l3-3L9.5 6q4-6 9.5-3z",
    "M8 11.5l3 3",
  ],
  blue: ["M11 1.5l9 4.5v10l-9 4.5L2 16V6z", "M2 6l9 4.5L20 6M11 10.5v10"],
  green: ["M7 1h8l-1.5 2v2q5 1.5 4.5 6t-5 8l1.5 2h-7L9 19q-4.5-3.5-5-8t4.5-6V3z", "M4.5 10h13"],
  yellow: [
    "M11 .5l3 4.5 3.5-1q.5 3.5-2 5.5l3-.5q0 7-6.5 8.5v4h-2v-4Q3.5 16 3.5 9l3 .5Q4 7.5 4.5 4L8 5z",
    "M11 6v11M7 10l4 3 4-3",
  ],
  coin: ["M2 11a9 9 0 1 0 18 0a9 9 0 1 0-18 0", "M8 8h6v6H8z"],
};
const PAWN = "M11 .8a3.7 3.7 0 0 1 2.6 6.3q5 2.5 5.9 14.1h-17Q3.4 9.6 8.4 7.1A3.7 3.7 0 0 1 11 .8z";
const ARCH = "M1.5 21V2h4v2.5H9V2h4v2.5h3.5V2h4v19z";
const CROWN = "M3 18L1.5 5l5.5 5 4-7 4 7 5.5-5L19 18z";

/**
 * @param {string} colour a CSS class
 * @param {string} outline an SVG path
 * @param {Content} [overlay]
 */
function icon(colour, outline, overlay) {
  const frame = { viewBox: "0 0 22 22", "aria-hidden": "true" };
  return svg(`svg.icon.${colour}`, frame, svg("path.stone", { d: outline }), overlay);
}

/** @param {string} name */
const initial = (name) => svg("text", { x: 11, y: 18.6 }, name[0].toUpperCase());

/** @param {string} name */
export const good = (name) => icon(name, GOODS[name][0], svg("path.etched", { d: GOODS[name][1] }));

/**
 * Each count beside its icon, zeros included.
 * @param {Record<string, number>} counts
 */
export const allGoods = (counts) =>
  h(
    "span.amounts",
    Object.entries(counts).map(([name, count]) => amount(count, good(name), name)),
  );

/** @param {Record<string, number>} counts */
const nonZero = (counts) => Object.entries(counts).filter(([, count]) => count > 0);

/**
 * The same, without the zeros.
 * @param {Record<string, number>} counts
 */
export const goods = (counts) => allGoods(Object.fromEntries(nonZero(counts)));

/** @param {Lydia.Goods} counts */
export const hasGoods = (counts) => nonZero(counts).length > 0;

/** @param {Lydia.Goods} counts */
export const goodsWords = (counts) =>
  listed(
    nonZero(counts).map(([name, count]) =>
      name === "coin" ? plural(count, name) : `${count} ${name}`,
    ),
  ) || "nothing";

/**
 * A merchant's icon, with no label for a screen reader.
 * @param {string} name
 */
export const pawn = (name) => icon(name, PAWN, initial(name));

/** @param {string} name */
export const merchantWords = (name) =>
  ({ lydian: "Lydian merchant", craftsman: "craftsman" })[name] ?? `${name} merchant`;

/** @param {string | null} name */
export const merchant = (name) =>
  name && figure("span.merchant", merchantWords(name), {}, pawn(name));

/** @param {string} colour */
export const gateIcon = (colour) => icon(colour, ARCH, initial(colour));

/** @param {string | null} colour */
export const gate = (colour) =>
  colour && figure("span.merchant", `${colour} gate`, {}, gateIcon(colour));

export const crown = () => icon("gold", CROWN);
