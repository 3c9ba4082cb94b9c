// Charts made of plain elements, so that their text keeps its size on a phone.

import { h } from "../dom.js";

/** From the least figure to the greatest, with `base` among them. Gives a figure's place, 0 to 1. */
function scaleOf(figures, base) {
  const [least, most] = [Math.min(base, ...figures), Math.max(base, ...figures)];
  return { least, most, place: (figure) => (figure - least) / (most - least || 1) };
}

const span = (tag, { place }, from, to) =>
  h(tag, { "--from": place(Math.min(from, to)), "--to": place(Math.max(from, to)) });

export const interval = ({ low, high }, write) => `${write(low)} to ${write(high)}`;

/** A dot and its interval for each [label, { value, low, high }], on one scale. */
export function ranges(title, rows, write) {
  const scale = scaleOf(
    rows.flatMap(([, { low, high }]) => [low, high]),
    0,
  );
  const row = ([label, average]) =>
    h(
      "li",
      h("span", label),
      h(
        "span.gauge",
        { "aria-hidden": "true" },
        span("span.baseline", scale, 0, 0),
        span("span.reach", scale, average.low, average.high),
        span("span.dot", scale, average.value, average.value),
      ),
      h("span.figures", h("b", write(average.value)), h("small", interval(average, write))),
    );
  return h("figure.chart", h("figcaption", title), h("ul.ranges", rows.map(row)));
}

/**
 * A column for each of `bars`: { value, label, href, kind }. Each of `bands` is an average, with
 * the columns that it covers as `start` and `end`.
 */
export function columns(title, bars, bands, write) {
  const figures = [...bars.map(({ value }) => value), ...bands.flatMap((b) => [b.low, b.high])];
  const scale = scaleOf(figures, 0);
  const column = ({ value, label, href, kind }) => {
    const told = `${label}: ${write(value)}`;
    // The list below has the same links, so the keyboard need not pass each one twice.
    const about = { href, title: told, "aria-label": told, tabindex: -1, class: kind };
    return h("a", about, span("span.rise", scale, 0, value));
  };
  const band = ({ value, low, high, start, end }) =>
    h(
      "span.stretch",
      { "--start": start / bars.length, "--end": end / bars.length },
      span("span.reach", scale, low, high),
      span("span.mean", scale, value, value),
    );
  return h(
    "figure.chart",
    h("figcaption", title),
    h(
      "div.columns",
      h("div.axis", h("small", write(scale.most)), h("small", write(scale.least))),
      h("div.area", bands.map(band), span("span.baseline", scale, 0, 0), bars.map(column)),
      h("div.row.spread.ends", h("small", "Earliest game"), h("small", "Latest")),
    ),
  );
}
