// The pictures on cards. Paths are painted in shades of the card's own colour.

import { svg } from "../dom.js";

const LANDSCAPES = {
  mine: [
    ["sun", "M71 55a7 7 0 1 0 14 0a7 7 0 1 0-14 0"],
    ["far", "M0 92l17-22 10 10 24-33 19 27 9-8 21 22v52H0z"],
    ["sun", "M51 47l8 11.5-5-2-3 5-4-5-5 3.5z"],
    ["mid", "M0 112l24-12 20 3 27-21 14 7 15 13v38H0z"],
    ["near", "M0 128q30-9 56-3t44-4v19H0zM66 126v-14a8 8 0 0 1 16 0v14zM62 101h24v3.5H62z"],
  ],
  ship: [
    ["sun", "M30 86a13 13 0 1 0 26 0a13 13 0 1 0-26 0"],
    ["far", "M0 96l14-7 16 5 20-2 50 3v45H0z"],
    ["mid", "M0 108q12-5 25 0t25 0 25 0 25 0v32H0z"],
    ["sun", "M72 52q20 20 19 44H72zM68 61q-4 22-17 35h17z"],
    ["near", "M69 46h2v53h24l-9 14H56l-10-14h23zM71 46l9 2.5-9 3z"],
    ["near", "M0 126q12-6 25 0t25 0 25 0 25 0v14H0z"],
  ],
  city: [
    ["sun", "M38 60a9 9 0 1 0 18 0a9 9 0 1 0-18 0"],
    ["far", "M0 90h10V78l6-7 6 7v14h10V82h14v58H0zM84 62l6-14 6 14v26h4v52H84z"],
    ["mid", "M46 92h4q0-19 15-23v-7l2-8 2 8v7q15 4 15 23h4v48H46z"],
    [
      "sun",
      "M54 107v-7a2.5 2.5 0 0 1 5 0v7zM64.5 107v-7a2.5 2.5 0 0 1 5 0v7zM75 107v-7a2.5 2.5 0 0 1 5 0v7z",
    ],
    ["near", "M0 116l12-7 12 7v4h14v-6h62v26H89v-10a6 6 0 0 0-12 0v10h-7v-10a6 6 0 0 0-12 0v10H0z"],
  ],
};

const HATS = [
  "M19 17l-2-12 7 5 6-8 6 8 7-5-2 12z",
  "M15 17q0-11 17-11t15 8q-14 5-32 3zM40 8q5-8 13-6-4 7-13 6z",
  "M18 20q-4-15 12-16t12 16q-12-7-24 0zM28 4l2-4 2 4z",
];

const ROBES = ["#6d2a5c", "#27467d", "#7d2630", "#235c48"];
const SKINS = ["#e3b590", "#c58f6a", "#96623f"];

function picture(name, viewBox, layers, paints = {}) {
  const frame = {
    viewBox,
    preserveAspectRatio: "xMidYMax slice",
    "aria-hidden": "true",
    ...paints,
  };
  return svg(
    `svg.${name}`,
    frame,
    layers.map(([shade, d]) => svg(`path.${shade}`, { d })),
  );
}

export const landscape = (name) => picture("landscape", "0 0 100 140", LANDSCAPES[name]);

/** The same name always gets the same face and dress. */
export function portrait(name) {
  const hash = [...name].reduce((sum, letter) => (sum * 37 + letter.charCodeAt(0)) % 9973, 0);
  const choose = (list, stride) => list[Math.floor(hash / stride) % list.length];
  const layers = [
    ["near", "M4 60q1-15 17-18h18q16 3 17 18z"],
    ["mid", "M20 23a10 12 0 0 1 20 0q0 9-5 12v7H25v-7q-5-3-5-12z"],
    ["sun", "M17 42l7-4 6 5 6-5 7 4-13 11z"],
    ["crown", choose(HATS, 1)],
  ];
  return picture("portrait", "0 0 60 60", layers, {
    "--robe": choose(ROBES, 3),
    "--skin": choose(SKINS, 12),
  });
}
