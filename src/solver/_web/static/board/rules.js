// The rules of the game on the board, which the library words, and the options in force.

import { ask } from "../api.js";
import { dialog } from "../controls.js";
import { h } from "../dom.js";

export function optionsInForce({ options, custom_set }) {
  const items = [
    ...options.map(({ title, words }) => h("li", { title: words }, title)),
    ...(custom_set ? [h("li", `Custom set: ${custom_set.file}`)] : []),
  ];
  return items.length > 0 && h("ul.in-force", { "aria-label": "Options in force" }, items);
}

const setWords = ({ file, id }) => [
  h("b", "Custom set. "),
  `This game needs the set in ${file}, which its record names by the id ${id}.`,
];

export async function showRules(view) {
  const { title, options, sections } = await ask("rules", { position: view.text });
  const section = (heading, paragraphs) =>
    paragraphs.length > 0 &&
    h(
      "section",
      h("h3", heading),
      paragraphs.map((text) => h("p", text)),
    );
  const chosen = [
    ...options.map((option) => [h("b", `${option.title}. `), option.words]),
    ...(view.custom_set ? [setWords(view.custom_set)] : []),
  ];
  const book = h(
    "div.rulebook",
    section("In this game", chosen),
    sections.map(({ heading, paragraphs }) => section(heading, paragraphs)),
  );
  dialog(title, () => book, "Close");
}
