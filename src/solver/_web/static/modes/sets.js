// Sets: the user's own cards for a game. The address names one set, or none for the list of them.

import { address, go, standAt } from "../address.js";
import { ask, change } from "../api.js";
import {
  attempt,
  button,
  confirmed,
  field,
  note,
  problemLine,
  refreshOnReturn,
} from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { fileData, fileInput } from "../files.js";
import { gameModule } from "../games/games.js";
import { SetEditor } from "../sets/editor.js";
import { listed, plural } from "../words.js";

/** @param {ModeContext} context */
export async function sets({ root, subject: name, setup, signal }) {
  const problem = problemLine();
  const set = name && (await attempt(() => ask("set_open", { name }, { signal }), problem));
  if (set) return fill(root, new SetEditor(set, setup).element);
  const list = h("div.stack");
  let shown = "";
  const showList = async () => {
    const kept = await ask("sets", {}, { signal });
    if (shown === JSON.stringify(kept)) return; // a click may be what brought the focus back
    shown = JSON.stringify(kept);
    const rows = kept.map((each) => setRow(each, setup));
    refill(list, rows.length > 0 && h("section.panel", h("h2", "Your sets"), h("ul.saved", rows)));
  };
  await showList();
  refreshOnReturn(root, showList);
  standAt("sets");
  return fill(root, h("div.stack.narrow", list, newSetPanel(setup, problem)));
}

/**
 * @param {Server.Setup} setup
 * @param {HTMLElement} problem
 */
function newSetPanel(setup, problem) {
  const games = setup.games.filter(({ takes_sets }) => takes_sets);
  const starters = games.map(({ name, title }) => {
    const start = async () => go("sets", await change("set_new", { game: name }));
    return button([gameModule(name).emblem(), title], () => attempt(start, problem));
  });
  /** @param {File} file */
  const importSet = async (file) =>
    go("sets", await change("set_import", { file: file.name, data: await fileData(file) }));
  const input = fileInput(([file]) => attempt(() => importSet(file), problem));
  const about =
    `The cards that come with ${listed(games.map(({ title }) => title))} here are invented. ` +
    "If you own a box, enter its cards once. Those on your table are enough to begin, and " +
    "the rest can be added as they turn up.";
  return h(
    "section.panel",
    h("h2", "Enter a box"),
    h("p", about),
    h("div.row", starters),
    field("Or import a set that was exported", input),
    problem,
  );
}

/**
 * @param {Server.ListedSet} set
 * @param {Server.Setup} setup
 */
function setRow({ name, problem, game = "", title = name, partial, cards = 0 }, setup) {
  const remove = async () => {
    await change("set_delete", { name });
    go("sets");
  };
  const confirm = () =>
    confirmed(`Delete “${title}”?`, "Games that used it still open.", "Yes, delete", remove);
  const gameTitle = setup.games.find((each) => each.name === game)?.title;
  const facts = [gameTitle, plural(cards, "card") + (partial ? " so far" : "")];
  const label = h("span", h("b", title), h("small", facts.join(" · ")));
  return h(
    "li",
    problem
      ? note(problem)
      : h("a", { href: address("sets", name) }, gameModule(game).emblem(), label),
    button("Delete", confirm, { class: "quiet", "aria-label": `Delete ${title}` }),
  );
}
