// How each game is drawn; board/board.js says what a module supplies.

import * as glass from "./glass/game.js";
import * as lydia from "./lydia/game.js";
import * as splendor from "./splendor/game.js";

export const GAMES = { splendor, lydia, glass };
