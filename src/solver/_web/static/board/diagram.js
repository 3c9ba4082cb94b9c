// The GameModule of any game that has no folder in games/. It shows the diagram that the terminal
// shows, names moves in words, and offers each legal move as a button.

import { h } from "../dom.js";
import { capital } from "../words.js";
import { BaseChooser } from "./chooser.js";
import { playerPanel } from "./pieces.js";

/** @type {GameModule["draw"]} */
export function draw(view, names) {
  const lines = (view.diagram ?? []).map((line) => [
    line.map(([text, tint]) => h("span", { "data-tint": tint || null }, text)),
    "\n",
  ]);
  const players = names.map((_, index) => playerPanel(view, names, index + 1, "points"));
  return h("div.stack.plain-table", h("pre.diagram", { tabindex: 0 }, lines), players);
}

/** @type {GameModule["spots"]} */
export const spots = () => [];

/** @type {GameModule["sketch"]} */
export const sketch = (_parts, _view, words = "") => capital(words);

/** @type {GameModule["sketchPrize"]} */
export const sketchPrize = ({ words }) => words;

export const emblem = () => h("span.emblem");

/** @extends {BaseChooser<any, any>} */
export class Chooser extends BaseChooser {
  reset() {
    const answers = this.moves.map((move) => this.answer(move));
    this.ask(this.lead, [answers, this.runOut()], { wide: true });
  }
}
