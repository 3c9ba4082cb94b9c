// The end of a game: who won and how, the score sheet, and what the user can do next.

import { address } from "../address.js";
import { scoreSheet } from "../board/sheet.js";
import { primary } from "../controls.js";
import { h, refill } from "../dom.js";
import { capital, outcome } from "../words.js";

/** @typedef {NamedView & Pick<Server.GameState, "result" | "winners" | "at_round_limit">} Ending */

/**
 * The result in one sentence. It is empty while the game goes on.
 * @param {Ending} ending
 */
export function resultSentence({ view, names, result, winners, at_round_limit }) {
  if (!winners || !(view.winners || at_round_limit)) return result ? `${capital(result)}.` : "";
  return `${outcome(winners, names)}${at_round_limit ? " at the round limit" : ""}.`;
}

export class ResultPanel {
  element = h("section.panel.result", { "aria-label": "Result", hidden: true });

  /**
   * While the game goes on, the panel is hidden.
   * @param {Ending} ending
   * @param {{ rematch: (() => unknown) | null, review: string | null }} next `review` is the name
   *   of the saved game, if it has moves
   */
  show(ending, { rematch, review }) {
    const { view, names, result, winners, at_round_limit } = ending;
    this.element.hidden = !result;
    if (!result) return refill(this.element);
    // No tie-break settles a game that was resigned.
    const sheet = view.winners || at_round_limit ? view.sheet : { ...view.sheet, tie_breaks: [] };
    const how = at_round_limit
      ? "The round limit ended the game, and the scores decided it."
      : winners && !view.winners && resultSentence(ending);
    const href = review && address("review", `game/${review}`);
    refill(
      this.element,
      h("h2", winners ? outcome(winners, names) : capital(result)),
      how && h("p", how),
      scoreSheet({ ...view, sheet, winners }, names),
      h(
        "div.row",
        rematch && primary("Rematch", rematch),
        href && h("a.button", { href }, "Review this game"),
      ),
    );
  }

  /** On a phone, the move that ends the game may be made a screen below the panel. */
  scrollIntoView() {
    if (!this.element.hidden) this.element.scrollIntoView({ block: "nearest" });
  }
}
