// Materials and kinds of experience, which a component set may name and colour as it likes.

import { gem } from "../../art/gems.js";
import { amount } from "../../board/pieces.js";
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

export function material(scene, letter) {
  const at = scene.materials.findIndex((sort) => sort.letter === letter);
  return gem(scene.materials[at].colour || "white", CUTS[at]);
}

function jewel(scene, letter) {
  const d = JEWELS.get(scene.kinds.find((sort) => sort.letter === letter).name);
  if (!d) return h("span.lettered", letter);
  return svg("svg.icon.jewel", { viewBox: "0 0 22 22", "aria-hidden": "true" }, svg("path", { d }));
}

/** With `all`, the sorts that `counts` leaves out are shown as 0. */
function row(sorts, counts, icon, all) {
  const each = ({ letter, name, plural }) => {
    const count = counts[letter] ?? 0;
    const element = (all || count > 0) && amount(count, icon(letter), count === 1 ? name : plural);
    if (all && !count) element.classList.add("zero");
    return element;
  };
  return h("span.amounts", sorts.map(each));
}

export const materials = (scene, counts, all = false) =>
  row(scene.materials, counts, (letter) => material(scene, letter), all);

export const experience = (scene, counts, all = false) =>
  row(scene.kinds, counts, (letter) => jewel(scene, letter), all);
