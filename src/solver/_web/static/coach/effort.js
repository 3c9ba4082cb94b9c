// How deeply games are reviewed, and how far the work has come.

import { radios } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";

const DEPTHS = [
  ["quick", "Quick"],
  ["normal", "Normal"],
  ["deep", "Deep"],
];

/** The first release remembered seconds under the same key. */
export const depth = () => DEPTHS.find(([name]) => name === recall("depth"))?.[0] ?? "normal";

export const depthField = () =>
  radios("Depth", DEPTHS, depth(), (chosen) => remember("depth", chosen));

/** A bar that is empty, and so hidden, while nothing runs. */
export class Meter {
  element = h("div.stack.tight.meter", { role: "status" });

  /** `work` is given the function to tell [done, all]. */
  async during(label, work) {
    const show = ([done, all]) =>
      fill(
        this.element,
        h("progress", { value: done, max: all || 1, "aria-label": label }),
        `${label}: ${Math.floor((100 * done) / (all || 1))}%`,
      );
    show([0, 1]);
    try {
      return await work(show);
    } finally {
      fill(this.element);
    }
  }
}
