// The dialogs that start, open and export a study, and that name its players.

import { address } from "../address.js";
import { ask } from "../api.js";
import { attempt, button, dialog, field, link, primary, problemLine } from "../controls.js";
import { h, refill } from "../dom.js";
import { copyButton, download, fileInput, fileStem, readFile } from "../files.js";
import { savedGames } from "../panels/saved.js";
import { variantFields } from "../panels/variant.js";

/** @typedef {(positionOrRecord: string) => Promise<void>} ImportStudy */

/**
 * @param {Server.Setup} setup
 * @param {Server.View} view whose game and number of players are offered first
 * @param {ImportStudy} importStudy
 * @param {(opening: Server.View) => Promise<void>} enterTable
 */
export function newStudy(setup, view, importStudy, enterTable) {
  const variant = { game: view.game, players: view.scores.length, rules: "" };
  const [fields, problem] = [h("div.stack"), problemLine()];
  /** @type {() => void} */
  const redraw = () => refill(fields, variantFields(setup, variant, redraw));
  redraw();
  dialog("A new study", (close) => {
    const deal = async () => {
      await importStudy((await ask("deal", variant)).text);
      close();
    };
    const enter = async () => {
      await enterTable(await ask("deal", variant));
      close();
    };
    const actions = h(
      "div.row",
      primary("Deal", () => attempt(deal, problem)),
      button("Enter a real table", () => attempt(enter, problem)),
    );
    return [fields, h("div.stack.pinned", problem, actions)];
  });
}

/** @param {ImportStudy} importStudy */
export async function openStudy(importStudy) {
  const studies = savedGames("Your studies", await ask("games"), {
    includes: (game) => game.study,
  });
  const problem = problemLine();
  dialog("Open a study", (close) => {
    /** @param {File} file */
    const read = async (file) => {
      await importStudy(await readFile(file));
      close();
    };
    const input = fileInput(([file]) => attempt(() => read(file), problem));
    return [field("A record from a file", input), problem, studies];
  });
}

/**
 * @param {string[]} names by seat; empty where a player has none
 * @param {(names: string[]) => Promise<void>} save
 */
export function namePlayers(names, save) {
  const problem = problemLine();
  const inputs = names.map((value, index) =>
    h("input.text", { value, maxlength: 40, autocapitalize: "words", autofocus: index === 0 }),
  );
  dialog("The players", (close) => {
    const submit = async () => {
      await save(inputs.map((input) => input.value));
      close();
    };
    const saveButton = primary("Save the names", () => attempt(submit, problem));
    for (const input of inputs) {
      input.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        saveButton.click();
      });
    }
    const fields = inputs.map((input, index) => field(`Player ${index + 1}`, input));
    return [fields, problem, h("div.row", saveButton)];
  });
}

/** @param {Server.StudyState} study */
export function exportStudy({ name, title, record, view, nodes }) {
  const file = `${fileStem(title) || name || view.game}.txt`;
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
