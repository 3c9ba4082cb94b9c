// Materials and kinds of experience, which a component set may name and colour as it likes.
// A scene counts them by letter and a move's parts by name; either will do here.

import { gem } from "../../art/gems.js";
import { amount, figure } from "../../board/pieces.js";
import { h, svg } from "../../dom.js";

const CUTS = ["triangle", "drop", "oblong", "diamond", "round", "hexagon"];
const JEWELS = new Map([
  ["ring", "M11 7a7 7 0 1 0 .01 0zm0 2.8a4.2 4.2 0 1 1-.01 0zM8.5 1h5l2 2.5L11 7.5 6.5 3.5z"],
  [
    "necklace",
    "M1.5 2h2.8q1 9 6.7 9t6.7-9h2.8q-.7 10-7.5 11.5l2.5 3.5-4.5 4.5L6.5 17 9 13.5Q2.2 12 1.5 2z",
  ],
  ["crown", "M3 19L1 5l6 5 4-7.5 4 7.5 6-5-2 14z"],
]);

const isNamed = (key) => (sort) => sort.letter === key || sort.name === key;

export const countOf = (counts, sort) =>
  Object.entries(counts).find(([key]) => isNamed(key)(sort))?.[1] ?? 0;

export const nameOf = (scene, key) => scene.materials.find(isNamed(key)).name;

export function material(scene, key) {
  const at = scene.materials.findIndex(isNamed(key));
  return gem(scene.materials[at].colour || "white", CUTS[at]);
}

export function jewel(scene, key) {
  const { name, letter } = scene.kinds.find(isNamed(key));
  if (!JEWELS.has(name)) return h("span.lettered", letter);
  const frame = { viewBox: "0 0 22 22", "aria-hidden": "true" };
  return svg("svg.icon.jewel", frame, svg("path", { d: JEWELS.get(name) }));
}

const noun = (sort, count) => (count === 1 ? sort.name : sort.plural);

/** With `all`, the sorts that `counts` leaves out are shown as 0. */
function row(sorts, counts, icon, all) {
  const each = (sort) => {
    const count = countOf(counts, sort);
    if (!count && !all) return null;
    const element = amount(count, icon(sort.letter), noun(sort, count));
    element.classList.toggle("zero", !count);
    return element;
  };
  return h("span.amounts", sorts.map(each));
}

export const materials = (scene, counts, all = false) =>
  row(scene.materials, counts, (letter) => material(scene, letter), all);

export const experience = (scene, counts, all = false) =>
  row(scene.kinds, counts, (letter) => jewel(scene, letter), all);

export const diceRow = (scene, dice) =>
  figure(
    "span.clause.snug",
    dice.map((key) => nameOf(scene, key)).join(", "),
    {},
    dice.map((key) => material(scene, key)),
  );
