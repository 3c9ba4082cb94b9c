// Splendor's GameModule: all that the rest of the page uses from this folder.

import { h } from "../../dom.js";
import { gemIcon } from "./cards.js";

export { builder, hasDraft } from "./builder.js";
export { Chooser } from "./chooser.js";
export { secretDraw } from "./gallery.js";
export { causeSpots, sketch, sketchPrize, spots } from "./moves.js";
export { draw } from "./table.js";

export const emblem = () => h("span.emblem", ["blue", "green", "red"].map(gemIcon));
