// Cut stones. Each has an outline of its own, so that none depends on its colour.

import { svg } from "../dom.js";

function ring(corners, radiusAt, turn = 0) {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    return [radiusAt(corner) * Math.sin(angle), -radiusAt(corner) * Math.cos(angle)];
  });
}

/** Completes an outline from its right half. */
function mirrored(half) {
  const left = half.filter(([x]) => x > 0).map(([x, y]) => [-x, y]);
  return [...half, ...left.reverse()];
}

// Corners run clockwise, within 10 of the centre.
const OUTLINES = {
  diamond: mirrored([
    [5.6, -8],
    [10, -2.6],
    [0, 9.6],
  ]),
  drop: mirrored([
    [0, -10],
    [4.6, -4.6],
    [7.4, 1.6],
    [6.4, 6.6],
    [2.6, 9.6],
  ]),
  oblong: mirrored([
    [4, -9.4],
    [7, -6.4],
    [7, 6.4],
    [4, 9.4],
  ]),
  triangle: mirrored([
    [1.4, -9],
    [10, 6],
    [8.6, 8.4],
  ]),
  hexagon: ring(6, () => 9.8, 0.5),
  star: ring(10, (corner) => (corner % 2 ? 5.4 : 10.2)).map(([x, y]) => [x, y + 0.8]),
  round: ring(20, () => 8.8),
};

const CUTS = {
  white: "diamond",
  blue: "drop",
  green: "oblong",
  red: "triangle",
  black: "hexagon",
  gold: "star",
};

const points = (corners) => corners.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join(" ");

/** Lit from the upper left. */
function facet(from, to, innerTo, innerFrom) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const light = (0.8 * dx - 0.6 * dy) / Math.hypot(dx, dy);
  return svg("polygon", {
    points: points([from, to, innerTo, innerFrom]),
    fill: light > 0 ? "#fff" : "#001",
    opacity: (Math.abs(light) * (light > 0 ? 0.5 : 0.3)).toFixed(2),
  });
}

export function gem(colour, cut = CUTS[colour]) {
  const outline = OUTLINES[cut];
  const middle = outline.reduce((sum, [, y]) => sum + y, 0) / outline.length;
  const table = outline.map(([x, y]) => [x * 0.52, middle + (y - middle) * 0.52]);
  const next = (corner) => (corner + 1) % outline.length;
  return svg(
    `svg.icon.gem.${colour}`,
    { viewBox: "-11 -11 22 22", "aria-hidden": "true" },
    svg("polygon.stone", { points: points(outline) }),
    outline.map((corner, at) => facet(corner, outline[next(at)], table[next(at)], table[at])),
    svg("polygon", { points: points(table), fill: "#fff", opacity: 0.16 }),
  );
}
