// The fields that say which game is dealt: its name, its seats and its options.

import { radios } from "../controls.js";
import { h } from "../dom.js";
import { GAMES } from "../games/games.js";
import { listed } from "../words.js";

/** Edits `choice`, a { game, players, rules }, and calls `redraw` when other fields may change. */
export function variantFields(setup, choice, redraw) {
  const game = setup.games.find(({ name }) => name === choice.game) ?? setup.games[0];
  choice.game = game.name;
  if (!game.players.includes(choice.players)) choice.players = 2;
  choice.rules = possible(game.offered, choice);
  const change = (changes) => {
    Object.assign(choice, changes);
    redraw();
  };
  const titles = setup.games.map(({ name, title }) => [name, [GAMES[name].emblem(), title]]);
  const counts = game.players.map((count) => [count, count]);
  return [
    h(
      "div.games",
      radios("Game", titles, game.name, (name) => change({ game: name, rules: "" })),
    ),
    game.set_file && h("p.faint", `Dealt from your custom set, ${game.set_file}.`),
    radios("Players", counts, choice.players, (players) => change({ players })),
    optionFields(game.offered, choice, (rules) => change({ rules })),
  ];
}

/** A tick for each option, with what it does. One that cannot be ticked says why. */
export function optionFields(offered, { players, rules }, onChange) {
  const ticked = offered.filter(({ name }) => rules.split(",").includes(name));
  const toggle = (option) =>
    onChange(namesOf(offered.filter((each) => ticked.includes(each) !== (each === option))));
  const tick = (option) => {
    const why = obstacle(option, players, ticked);
    return h(
      "label.option",
      h("input", {
        type: "checkbox",
        checked: ticked.includes(option),
        disabled: Boolean(why),
        "data-key": `option ${option.name}`,
        onchange: () => toggle(option),
      }),
      h("span", h("b", option.title), why && h("i", ` ${why}`), " ", h("small", option.words)),
    );
  };
  return h("fieldset", h("legend", "Options"), h("div.option-list", offered.map(tick)));
}

const namesOf = (options) => options.map(({ name }) => name).join();

function obstacle(option, players, ticked) {
  if (option.players.length && !option.players.includes(players)) {
    const solo = option.players.every((count) => count === 1);
    return solo ? "Solo only." : `For ${listed(option.players.map(String))} players.`;
  }
  const rival = ticked.find(({ name }) => option.excludes.includes(name));
  return rival ? `Not with ${rival.title}.` : "";
}

/** The rules without those that a change of game or seats has made impossible. */
function possible(offered, { players, rules }) {
  const kept = [];
  for (const option of offered) {
    if (rules.split(",").includes(option.name) && !obstacle(option, players, kept)) {
      kept.push(option);
    }
  }
  return namesOf(kept);
}
