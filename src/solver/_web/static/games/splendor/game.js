import { h } from "../../dom.js";
import { gemOf } from "./cards.js";

export { builder } from "./builder.js";
export { Chooser } from "./chooser.js";
export { hasDraft } from "./draft.js";
export { secretDraw } from "./gallery.js";
export { sketch, sketchPrize, spots } from "./moves.js";
export { draw } from "./table.js";

export const emblem = () => h("span.emblem", [..."ugr"].map(gemOf));
