// Coach: a player's many games. The address names the screen: the games, progress or puzzles.

import { go } from "../address.js";
import { ask, think } from "../api.js";
import { chosenPlayer, isCounted } from "../coach/choice.js";
import { depth, Meter } from "../coach/effort.js";
import { gamesScreen } from "../coach/games.js";
import { progressScreen } from "../coach/progress.js";
import { Puzzles } from "../coach/puzzles.js";
import { attempt, button, link, note, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { plural } from "../words.js";

const SCREENS = { "": "Games", progress: "Progress", puzzles: "Puzzles" };
const CUT_SHORT = "The search was cut short, as other pages were searching. Reload to go on.";

export async function coach({ root, subject, left }) {
  const screen = Object.hasOwn(SCREENS, subject) ? subject : "";
  const shelf = await ask("shelf", {}, { signal: left });
  const body = h("div.stack");
  fill(root, h("div.stack.coach", { class: screen || "narrow" }, tabs(screen), body));
  if (!screen) return fill(body, gamesScreen(shelf));
  const player = chosenPlayer(shelf);
  const names = player?.games.filter(isCounted) ?? [];
  if (names.length === 0) {
    const add = h("div.row", link("Add or choose games", "#coach"));
    return fill(body, h("section.panel", h("h2", "There is no game to go through yet."), add));
  }
  const found = await search(body, screen, player, names);
  if (!found) return;
  const skipped = found.skipped.map(({ name, problem }) => note(`${name} is left out. ${problem}`));
  const notes = h("div.notes", skipped, !found.complete && note(CUT_SHORT));
  if (screen === "progress") return fill(body, notes, progressScreen(found, player, shelf));
  const puzzles = new Puzzles(found, shelf, left);
  fill(body, notes, puzzles.element);
  await puzzles.start();
}

function tabs(current) {
  const tab = ([screen, label]) => {
    const href = screen ? `#coach/${screen}` : "#coach";
    return h("a.button", { href, "aria-current": screen === current && "page" }, label);
  };
  return h(
    "div.row.screens",
    { role: "navigation", "aria-label": "Coach" },
    Object.entries(SCREENS).map(tab),
  );
}

function search(body, route, { me, label }, names) {
  const [meter, problem] = [new Meter(), problemLine()];
  fill(
    body,
    h(
      "section.panel",
      h("h2", `${label}: ${plural(names.length, "game")}`),
      meter.element,
      problem,
      h("p.faint", "Each game is searched once. If you stop, the games that are done are kept."),
      h(
        "div.row",
        button("Stop", () => go("coach")),
      ),
    ),
  );
  const work = (tell) => think(route, { me, names, depth: depth() }, tell);
  return attempt(() => meter.during("Reviewing", work), problem);
}
