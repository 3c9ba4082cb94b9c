// The dialogs that start, open and export a study.

import { address } from "../address.js";
import { ask } from "../api.js";
import { attempt, button, dialog, field, link, primary, problemLine } from "../controls.js";
import { h, refill } from "../dom.js";
import { copyButton, download, readFile } from "../files.js";
import { savedGames } from "../panels/saved.js";
import { variantFields } from "../panels/variant.js";

/** `begin` is given a position or a record, here and below. */
export function newStudy(setup, view, begin) {
  const choice = { game: view.game, players: view.scores.length, rules: "" };
  const [fields, problem] = [h("div.stack"), problemLine()];
  const redraw = () => refill(fields, variantFields(setup, choice, redraw));
  redraw();
  dialog("A new study", (close) => {
    const deal = async () => {
      await begin((await ask("deal", choice)).text);
      close();
    };
    const action = primary("Deal", () => attempt(deal, problem));
    return [fields, problem, h("div.row", action)];
  });
}

export async function openStudy(begin) {
  const studies = (await ask("games")).filter((game) => game.study);
  const problem = problemLine();
  dialog("Open a study", (close) => {
    const read = async ({ target }) => {
      const [file] = target.files;
      target.value = "";
      if (!file) return;
      await begin(await readFile(file));
      close();
    };
    const onchange = (event) => attempt(() => read(event), problem);
    return [
      field("A record from a file", h("input", { type: "file", onchange })),
      problem,
      savedGames("Your studies", studies),
    ];
  });
}

export function exportStudy({ name, title, record, view, nodes }) {
  const file = `${title.replace(/[^\p{L}\p{N}]+/gu, "-") || name || view.game}.txt`;
  dialog("Export this study", () => [
    h("p", "The record holds every move, variation and comment."),
    h(
      "div.row",
      button("Save as a file", () => download(file, record), { class: "primary" }),
      copyButton("Copy the record", () => record),
      nodes.length > 1 && link("Review it", address("review", `game/${name}`)),
    ),
  ]);
}
