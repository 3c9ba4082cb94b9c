// The depth of a review, and a bar that shows its progress.

import { radios } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";

/** @typedef {Server.PlayerRequest["depth"]} Depth */

/** @type {[Depth, string][]} */
export const DEPTHS = [
  ["quick", "Quick"],
  ["normal", "Normal"],
  ["deep", "Deep"],
  ["deepest", "Deepest"],
];

export const chosenDepth = () => DEPTHS.find(([name]) => name === recall("depth"))?.[0] ?? "normal";

export const depthField = () =>
  radios("Depth", DEPTHS, chosenDepth(), (depth) => remember("depth", depth));

/** @typedef {(progress: [done: number, total: number]) => void} OnProgress */

/** Its element is empty, and so hidden, while nothing runs. */
export class ProgressBar {
  element = h("div.stack.tight.meter", { role: "status" });

  /**
   * @template Result
   * @param {string} label
   * @param {(onProgress: OnProgress) => Promise<Result>} work
   */
  async during(label, work) {
    /** @type {OnProgress} */
    const show = ([done, total]) =>
      fill(
        this.element,
        h("progress", { value: done, max: total || 1, "aria-label": label }),
        `${label}: ${Math.floor((100 * done) / (total || 1))}%`,
      );
    show([0, 1]);
    try {
      return await work(show);
    } finally {
      fill(this.element);
    }
  }
}
