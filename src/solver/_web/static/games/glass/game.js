// City of Glass on the page. GameModule in page.d.ts describes each export.

import { gem } from "../../art/gems.js";
import { h } from "../../dom.js";

export { builder, hasDraft } from "./builder.js";
export { Chooser } from "./chooser.js";
export { causeSpots, sketch, sketchPrize, spots } from "./moves.js";
export { setEditor } from "./set-editor.js";
export { draw } from "./table.js";

export const emblem = () =>
  h("span.emblem", gem("cyan", "diamond"), gem("white", "round"), gem("gold", "hexagon"));

/** @param {Glass.Parts} parts */
export const isOwnDraw = ({ action }) => action === "roll";
