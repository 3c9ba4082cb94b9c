// The coach's first screen: import games, and select whose games to review, and which.

import { address } from "../address.js";
import { ask } from "../api.js";
import { attempt, field, refreshOnReturn, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileInput } from "../files.js";
import { listed, plural } from "../words.js";
import { importFiles, importStatus } from "./drop.js";
import { depthField } from "./effort.js";
import { isIncluded, selectedPlayer, selectPlayer, setIncluded } from "./selection.js";

const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** @param {string | null | undefined} date such as "2030-12-31" */
export const formatDate = (date) => (date ? DATE_FORMAT.format(new Date(date)) : "no date");

/**
 * @param {string} name of a saved game
 * @param {number | null} [move] the number of the move to show
 */
export const reviewAddress = (name, move = null) =>
  address("review", move ? `game/${name}/${move}` : `game/${name}`);

/** @param {Server.Collection} collection */
export function gamesScreen(collection) {
  const selection = h("div");
  let shown = "";
  /** @param {Server.Collection} current */
  const show = (current) => {
    if (JSON.stringify(current) === shown) return; // redrawing could lose a click
    shown = JSON.stringify(current);
    fill(selection, current.players.length > 0 && selectionPanel(current));
  };
  show(collection);
  refreshOnReturn(selection, async () => show(await ask("collection")));
  return [dropZone(), selection];
}

const dropZone = () =>
  h(
    "section.panel",
    h(
      "label.drop",
      h("b", "Drop saved games anywhere on this page"),
      h("span.faint", "Records, replays saved from Board Game Arena, or a folder of them"),
      h("span.button", "Choose files"),
      fileInput((files) => attempt(() => importFiles(files)), { multiple: true }),
    ),
    importStatus,
  );

/** @param {Server.Collection} collection */
function selectionPanel(collection) {
  const list = h("ul.shelf", { "aria-label": "Games" });
  const listGames = () => {
    const names = selectedPlayer(collection).games;
    const games = collection.games.filter(({ name }) => names.includes(name));
    fill(list, games.map(gameRow).reverse());
  };
  /** @type {[string | number, string][]} */
  const players = collection.players.map(({ me, label, games }) => [
    me,
    `${label} (${plural(games.length, "game")})`,
  ]);
  const playerField = select(players, selectedPlayer(collection).me, (me) => {
    selectPlayer(me);
    listGames();
  });
  const why = "still being played, without a move, damaged or saved twice";
  listGames();
  return h(
    "section.panel",
    h("div.fields", field("Player", playerField), depthField()),
    h(
      "div.row",
      h("a.button.primary", { href: "#coach/progress" }, "See progress"),
      h("a.button", { href: "#coach/puzzles" }, "Solve puzzles"),
    ),
    list,
    collection.others > 0 && h("small", `Left out: ${plural(collection.others, "game")} ${why}.`),
  );
}

/** @param {Server.CollectedGame} game */
function gameRow({ name, title, names, date, scores }) {
  const checkbox = h("input", { type: "checkbox", checked: isIncluded(name) });
  checkbox.addEventListener("change", () => setIncluded(name, checkbox.checked));
  const facts = `${listed(names)} · ${scores.join("–")} · ${formatDate(date)}`;
  return h(
    "li",
    h("label", checkbox, h("span", h("b", title), h("small", facts))),
    h("a.button", { href: reviewAddress(name), "aria-label": `Review ${title}` }, "Review"),
  );
}
