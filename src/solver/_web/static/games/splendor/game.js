import { h } from "../../dom.js";
import { gemOf } from "./cards.js";

export { builder } from "./builder.js";
export { Chooser } from "./chooser.js";
export { secretDraw } from "./gallery.js";
export { sketch, spots } from "./moves.js";
export { draw } from "./table.js";

export const options = ["target=21"];

export const emblem = () => h("span.emblem", [..."ugr"].map(gemOf));
