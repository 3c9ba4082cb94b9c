// Finds the module that draws a game. GameModule in page.d.ts says what one supplies.

import * as diagram from "../board/diagram.js";
import * as folders from "./folders.js";

/**
 * A game without a folder here is drawn from its text diagram.
 * @param {string} game
 * @returns {GameModule}
 */
export const gameModule = (game) => Reflect.get(folders, game) ?? DEFAULT_MODULE;

/** @type {GameModule} */
const DEFAULT_MODULE = diagram;
