// Play: the lobby, where a game is set up or taken up again.

import { go, standAt } from "../address.js";
import { ask, change } from "../api.js";
import { attempt, primary, problemLine, radios } from "../controls.js";
import { fill, h, refill, times } from "../dom.js";
import { recall, remember } from "../memory.js";
import { backupPanel } from "../panels/backup.js";
import { savedGames } from "../panels/saved.js";
import { variantFields } from "../panels/variant.js";
import { Match } from "./match.js";

export async function play({ root, subject: name, setup, signal: left }) {
  const problem = problemLine();
  const state = name && (await attempt(() => ask("game", { name }, { signal: left }), problem));
  if (state) return fill(root, new Match(name, state, setup, left).element);
  standAt("play");
  const lists = h("div.stack");
  fill(root, h("div.stack.narrow", lobby(setup, problem), lists));
  const games = await ask("games", {}, { signal: left });
  fill(lists, savedGames("Your games and studies", games), backupPanel());
}

function lobby(setup, problem) {
  const choice = { players: 2, rules: "", seat: 1, level: setup.level, ...recall("lobby") };
  const fields = h("div.stack.roomy");
  const set = (key) => (value) => Object.assign(choice, { [key]: value });
  const redraw = () => {
    const variant = variantFields(setup, choice, redraw);
    if (choice.seat > choice.players) choice.seat = 1;
    const seats = [...times(choice.players, (at) => [at + 1, at + 1]), [0, "Any"]];
    const levels = setup.levels.map((level) => [level, level]);
    const rivals = h(
      "div.fields",
      radios("Your seat", seats, choice.seat, set("seat")),
      radios(
        `Level (${setup.levels.at(-1)} is full strength)`,
        levels,
        choice.level,
        set("level"),
      ),
    );
    refill(fields, variant, choice.players > 1 && rivals);
  };
  redraw();
  const start = async () => {
    const name = await change("start", choice);
    remember("lobby", choice);
    go("play", name);
  };
  const actions = h(
    "div.row",
    primary("Start the game", () => attempt(start, problem)),
  );
  return h("section.panel", h("h2", "A new game"), fields, problem, actions);
}
