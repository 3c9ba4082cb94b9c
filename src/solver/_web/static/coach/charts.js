// Charts of win chances, made of plain elements so that their text keeps its size on a phone.

import { h } from "../dom.js";
import { percent } from "../words.js";
import { typeset } from "./findings.js";

/**
 * @typedef {object} Column
 * @property {number} value
 * @property {string} name short enough to stand under the column
 * @property {string} label the whole of it in words
 * @property {string} href
 * @property {string} className
 */

/** @typedef {Server.EstimateView & { start: number, end: number }} Band over a run of columns */

// An interval widens its chart's scale to at most this many times the largest value.
const MAX_INTERVAL_REACH = 2;

/** @type {(value: number, min: number, max: number) => number} */
const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

/** A linear scale that covers zero and the given values. It cuts off what lies beyond them. */
class Scale {
  /** @param {number[]} values */
  constructor(values) {
    this.min = Math.min(0, ...values);
    this.max = Math.max(0, ...values);
  }

  /**
   * An element that reaches from one value to another. The style sheet gives it its direction.
   * @param {string} tag
   * @param {number} from
   */
  mark(tag, from, to = from) {
    const [low, high] = [Math.min(from, to), Math.max(from, to)].map(
      (value) => (clamp(value, this.min, this.max) - this.min) / (this.max - this.min || 1),
    );
    return h(tag, { "--from": low, "--to": high });
  }
}

/**
 * A dot and its interval for each row, on one scale.
 * @param {string} title
 * @param {[label: Content, estimate: Server.EstimateView][]} rows
 */
export function intervalChart(title, rows) {
  const reach = MAX_INTERVAL_REACH * Math.max(...rows.map(([, { value }]) => Math.abs(value)));
  const limits = rows.flatMap(([, { low, high }]) => [low, high]);
  const scale = new Scale(limits.map((limit) => clamp(limit, -reach, reach)));
  const items = rows.map(([label, { value, low, high, value_words, interval_words }]) =>
    h(
      "li",
      h("span", label),
      h(
        "span.gauge",
        { "aria-hidden": "true" },
        scale.mark("span.baseline", 0),
        scale.mark("span.reach", low, high),
        scale.mark("span.dot", value),
      ),
      h("span.figures", h("b", typeset(value_words)), h("small", typeset(interval_words))),
    ),
  );
  return h("figure.chart", h("figcaption", title), h("ul.ranges", items));
}

/**
 * A bar for each row, on one scale.
 * @param {string} title
 * @param {{ label: Content, value: number, caption: Content }[]} rows
 */
export function barChart(title, rows) {
  const scale = new Scale(rows.map(({ value }) => value));
  const items = rows.map(({ label, value, caption }) =>
    h(
      "li",
      label,
      h("span.gauge", { "aria-hidden": "true" }, scale.mark("span.length", 0, value)),
      caption,
    ),
  );
  return h("figure.chart", h("figcaption", title), h("ul.bars", items));
}

/**
 * A column for each game, in front of bands that show averages with their intervals.
 * The intervals do not set the scale, since one from few games would flatten the columns.
 * @param {string} title
 * @param {Column[]} columns
 * @param {Band[]} bands
 */
export function columnChart(title, columns, bands) {
  const scale = new Scale([...columns, ...bands].map(({ value }) => value));
  const links = columns.map(({ value, name, label, href, className }) =>
    h(
      "a",
      // The list below has the same links, so the keyboard need not pass each one twice.
      { href, title: label, "aria-label": label, tabindex: -1, class: className },
      scale.mark("span.rise", 0, value),
      h("small.column-name", h("b", name), typeset((100 * value).toFixed(1))),
    ),
  );
  const stretches = bands.map(({ value, low, high, start, end }) =>
    h(
      "span.stretch",
      { "--start": start / columns.length, "--end": end / columns.length },
      scale.mark("span.reach", low, high),
      scale.mark("span.mean", value),
    ),
  );
  const ticks = [scale.max, scale.min].map((tick) => h("small", typeset(percent(tick, 1))));
  return h(
    "figure.chart",
    h("figcaption", title),
    h(
      "div.columns",
      h("div.axis", ticks),
      h(
        "div.columns-scroll",
        { tabindex: 0 },
        h("div.area", stretches, scale.mark("span.baseline", 0), links),
      ),
    ),
  );
}
