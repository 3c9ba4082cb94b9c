// The rules of the game on the board, which the library words, and the options in force.

import { ask } from "../api.js";
import { dialog } from "../controls.js";
import { h } from "../dom.js";

/** @param {Server.View} view */
export function optionsInForce({ options, custom_set }) {
  const items = options.map(({ title, words }) => h("li", { title: words }, title));
  if (custom_set) items.push(h("li", `Custom set: ${custom_set.label}`));
  return items.length > 0 && h("ul.in-force", { "aria-label": "Options in force" }, items);
}

/** @param {Server.View} view */
export async function showRules({ text, options, custom_set }) {
  const { title, sections } = await ask("rules", { position: text });
  const inThisGame = options.map((option) => [h("b", `${option.title}. `), option.words]);
  if (custom_set) {
    const { label, id } = custom_set;
    const words = `This game needs the set “${label}”, which its record names by the id ${id}.`;
    inThisGame.push([h("b", "Custom set. "), words]);
  }
  const rulebook = h(
    "div.rulebook",
    section("In this game", inThisGame),
    sections.map(({ heading, paragraphs }) => section(heading, paragraphs)),
  );
  dialog(title, () => rulebook, "Close");
}

/**
 * @param {string} heading
 * @param {Content[]} paragraphs
 */
function section(heading, paragraphs) {
  const elements = paragraphs.map((text) => h("p", text));
  return paragraphs.length > 0 && h("section", h("h3", heading), elements);
}
