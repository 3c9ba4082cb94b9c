// How each game is drawn; GameModule in page.d.ts says what a module supplies.

import * as glass from "./glass/game.js";
import * as lydia from "./lydia/game.js";
import * as splendor from "./splendor/game.js";

/** @type {Record<string, GameModule>} */
export const GAMES = { splendor, lydia, glass };
