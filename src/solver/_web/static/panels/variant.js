// The fields that say which game is dealt: its name, its number of players and its options.

import { radios } from "../controls.js";
import { h } from "../dom.js";
import { gameModule } from "../games/games.js";
import { listed } from "../words.js";

/** @typedef {{ game: string, players: number, rules: string }} Variant */

/**
 * @param {Server.Setup} setup
 * @param {Variant} variant edited in place
 * @param {() => void} redraw called after each change, since other fields may depend on it
 */
export function variantFields(setup, variant, redraw) {
  const game = setup.games.find(({ name }) => name === variant.game) ?? setup.games[0];
  variant.game = game.name;
  if (!game.players.includes(variant.players)) {
    variant.players = game.players.includes(2) ? 2 : game.players[0];
  }
  variant.rules = allowedRules(game.offered, variant);
  /** @param {Partial<Variant>} changes */
  const change = (changes) => {
    Object.assign(variant, changes);
    redraw();
  };
  /** @type {[string, Content][]} */
  const titles = setup.games.map(({ name, title }) => [name, [gameModule(name).emblem(), title]]);
  /** @type {[number, Content][]} */
  const counts = game.players.map((count) => [count, count]);
  return [
    h(
      "div.games",
      radios("Game", titles, game.name, (name) => change({ game: name, rules: "" })),
    ),
    game.set_file && h("p.faint", `Dealt from your custom set, ${game.set_file}.`),
    radios("Players", counts, variant.players, (players) => change({ players })),
    game.offered.length > 0 && optionFields(game.offered, variant, (rules) => change({ rules })),
  ];
}

/**
 * A checkbox for each option, with what it does. One that is disabled says why.
 * @param {Server.OptionView[]} offered
 * @param {{ players: number, rules: string }} variant
 * @param {(rules: string) => unknown} onChange
 */
export function optionFields(offered, { players, rules }, onChange) {
  const checked = offered.filter(({ name }) => rules.split(",").includes(name));
  const checkboxes = offered.map((option) => {
    const why = whyUnavailable(option, players, checked);
    const toggled = offered.filter((each) => checked.includes(each) !== (each === option));
    return h(
      "label.option",
      h("input", {
        type: "checkbox",
        checked: checked.includes(option),
        disabled: Boolean(why),
        "data-key": `option ${option.name}`,
        onchange: () => onChange(rulesOf(toggled)),
      }),
      h("span", h("b", option.title), why && h("i", ` ${why}`), " ", h("small", option.words)),
    );
  });
  return h("fieldset", h("legend", "Options"), h("div.option-list", checkboxes));
}

/** @param {Server.OptionView[]} options */
const rulesOf = (options) => options.map(({ name }) => name).join();

/**
 * Empty if the option is available.
 * @param {Server.OptionView} option
 * @param {number} players
 * @param {Server.OptionView[]} checked
 */
function whyUnavailable(option, players, checked) {
  if (option.players.length && !option.players.includes(players)) {
    const solo = option.players.every((count) => count === 1);
    return solo ? "Solo only." : `For ${listed(option.players.map(String))} players.`;
  }
  const conflict = checked.find(({ name }) => option.excludes.includes(name));
  return conflict ? `Not with ${conflict.title}.` : "";
}

/**
 * The rules, without options that a change of game or of players has made unavailable.
 * @param {Server.OptionView[]} offered
 * @param {Variant} variant
 */
function allowedRules(offered, { players, rules }) {
  /** @type {Server.OptionView[]} */
  const kept = [];
  for (const option of offered) {
    if (rules.split(",").includes(option.name) && !whyUnavailable(option, players, kept)) {
      kept.push(option);
    }
  }
  return rulesOf(kept);
}
