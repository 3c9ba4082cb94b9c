// How a review opens: the result, the accuracies, the turning point, and what to practise.

import { sentence } from "../coach/findings.js";
import { button } from "../controls.js";
import { h } from "../dom.js";

/**
 * @param {Server.ReviewView} review
 * @param {NamedView} board
 * @param {(step: number) => unknown} onStep
 */
export function storyParts({ story, names, costliest }, board, onStep) {
  if (!story) return null;
  /** @type {(told: Server.SentenceView, heading?: string, more?: Content) => HTMLElement} */
  const part = (told, heading = told.heading, more = null) =>
    h("div", h("h3", heading), h("p", sentence(told, board), " ", more));
  const number = story.turning_move;
  const show = number && button(`Show move ${number}`, () => onStep(number - 1));
  // The advice is for the user. If their seat is not known, it is for each player who erred.
  const practice = story.practice.map((told, index) => {
    if (names.includes("You")) return names[index] === "You" && part(told);
    return costliest[index].length > 0 && part(told, `${told.heading}, for ${names[index]}`);
  });
  return [
    h("div.stack.tight", part(story.result), part(story.accuracy)),
    part(story.turning_point, story.turning_point.heading, show),
    practice.some(Boolean) ? practice : part(story.practice[0]),
  ];
}
