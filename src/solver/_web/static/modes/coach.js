// Coach: a player's many games. The address names the screen: the games, progress or puzzles.

import { go } from "../address.js";
import { ask, think } from "../api.js";
import { chosenDepth, ProgressBar } from "../coach/effort.js";
import { gamesScreen } from "../coach/games.js";
import { progressScreen } from "../coach/progress.js";
import { PuzzleScreen } from "../coach/puzzles.js";
import { isIncluded, selectedPlayer } from "../coach/selection.js";
import { attempt, button, link, note, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { plural } from "../words.js";

const SCREENS = { "": "Games", progress: "Progress", puzzles: "Puzzles" };
const CUT_SHORT = "The search was cut short, as other pages were searching. Reload to go on.";

/** @param {ModeContext} context */
export async function coach({ root, subject, signal }) {
  const screen = subject === "progress" || subject === "puzzles" ? subject : "";
  const collection = await ask("collection", {}, { signal });
  const body = h("div.stack");
  fill(root, h("div.stack.coach", { class: screen || "narrow" }, tabs(screen), body));
  if (!screen) return fill(body, gamesScreen(collection));
  const player = selectedPlayer(collection);
  const names = player?.games.filter(isIncluded) ?? [];
  if (names.length === 0) {
    const add = h("div.row", link("Add or choose games", "#coach"));
    return fill(body, h("section.panel", h("h2", "There is no game to go through yet."), add));
  }
  const answer = await reviewGames(body, screen, player, names);
  if (!answer) return;
  const skipped = answer.skipped.map(({ name, problem }) =>
    note(`${name} is left out. ${problem}`),
  );
  const notes = h("div.notes", skipped, !answer.complete && note(CUT_SHORT));
  if ("summaries" in answer) {
    return fill(body, notes, progressScreen(answer.summaries, player, collection));
  }
  const puzzles = new PuzzleScreen(answer, collection, signal);
  fill(body, notes, puzzles.element);
  await puzzles.start();
}

/** @param {string} current */
function tabs(current) {
  const links = Object.entries(SCREENS).map(([screen, label]) => {
    const href = screen ? `#coach/${screen}` : "#coach";
    return h("a.button", { href, "aria-current": screen === current && "page" }, label);
  });
  return h("div.row.screens", { role: "navigation", "aria-label": "Coach" }, links);
}

/**
 * Shows a progress bar in `body` while the server works. Gives undefined if that fails.
 * @param {HTMLElement} body
 * @param {"progress" | "puzzles"} route
 * @param {Server.CollectedPlayer} player
 * @param {string[]} names of the games
 */
function reviewGames(body, route, { me, label }, names) {
  const [progress, problem] = [new ProgressBar(), problemLine()];
  const stop = button("Stop", () => go("coach"));
  fill(
    body,
    h(
      "section.panel",
      h("h2", `${label}: ${plural(names.length, "game")}`),
      progress.element,
      problem,
      h("p.faint", "Each game is searched once. If you stop, the games that are done are kept."),
      h("div.row", stop),
    ),
  );
  const request = { me, names, depth: chosenDepth() };
  const run = () => progress.during("Reviewing", (onProgress) => think(route, request, onProgress));
  return attempt(run, problem);
}
