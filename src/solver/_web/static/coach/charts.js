// Charts of win chances, made of plain elements so that their text keeps its size on a phone.

import { h } from "../dom.js";
import { typeset } from "./findings.js";

/** @typedef {{ value: number, label: string, href: string, className: string }} Column */
/** @typedef {Server.EstimateView & { start: number, end: number }} Band over a run of columns */

/** A linear scale that covers zero and the given values. */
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
      (value) => (value - this.min) / (this.max - this.min || 1),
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
  const scale = new Scale(rows.flatMap(([, { low, high }]) => [low, high]));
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
 * A column for each game, in front of bands that show averages with their intervals.
 * @param {string} title
 * @param {Column[]} columns
 * @param {Band[]} bands
 */
export function columnChart(title, columns, bands) {
  const limits = bands.flatMap(({ low, high }) => [low, high]);
  const scale = new Scale([...columns.map(({ value }) => value), ...limits]);
  const links = columns.map(({ value, label, href, className }) =>
    h(
      "a",
      // The list below has the same links, so the keyboard need not pass each one twice.
      { href, title: label, "aria-label": label, tabindex: -1, class: className },
      scale.mark("span.rise", 0, value),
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
  const ticks = [scale.max, scale.min].map((tick) => h("small", typeset((100 * tick).toFixed(1))));
  return h(
    "figure.chart",
    h("figcaption", title),
    h(
      "div.columns",
      h("div.axis", ticks),
      h("div.area", stretches, scale.mark("span.baseline", 0), links),
      h("div.row.spread.ends", h("small", "Earliest game"), h("small", "Latest")),
    ),
  );
}
