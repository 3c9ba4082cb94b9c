// Lions of Lydia on the page. GameModule in page.d.ts describes these exports.

import { h } from "../../dom.js";
import { pawn } from "./art.js";

export { builder, hasDraft } from "./builder.js";
export { Chooser } from "./chooser.js";
export { causeSpots, sketch, sketchPrize, spots } from "./moves.js";
export { setEditor } from "./set-editor.js";
export { draw } from "./table.js";

export const emblem = () => h("span.emblem", ["red", "lydian", "blue"].map(pawn));

/** @param {Lydia.Parts} parts */
export const isOwnDraw = ({ action }) => action === "draw";
