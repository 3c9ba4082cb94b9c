// The fields that say which game is dealt: its name, its seats and its options.

import { radios, ticks } from "../controls.js";
import { h } from "../dom.js";
import { GAMES } from "../games/games.js";

/** Edits `choice`, a { game, players, rules }, and calls `redraw` when other fields may change. */
export function variantFields(setup, choice, redraw) {
  const game = setup.games.find(({ name }) => name === choice.game) ?? setup.games[0];
  choice.game = game.name;
  if (!game.players.includes(choice.players)) choice.players = 2;
  const change = (changes) => {
    Object.assign(choice, changes);
    redraw();
  };
  const titles = setup.games.map(({ name, title }) => [name, [GAMES[name].emblem(), title]]);
  const counts = game.players.map((count) => [count, count]);
  const options = [...game.options, ...(GAMES[game.name].options ?? [])];
  const ticked = choice.rules.split(",");
  const toggle = (option) =>
    change({ rules: options.filter((each) => ticked.includes(each) !== (each === option)).join() });
  return [
    h(
      "div.games",
      radios("Game", titles, game.name, (name) => change({ game: name, rules: "" })),
    ),
    h(
      "div.fields",
      radios("Players", counts, choice.players, (players) => change({ players })),
      ticks("House rules and modules", options, ticked, toggle),
    ),
  ];
}
