// The fields that say which game is dealt: its name, set, number of players and options.

import { ask } from "../api.js";
import { attempt, radios } from "../controls.js";
import { fill, h } from "../dom.js";
import { gameModule } from "../games/games.js";
import { listed } from "../words.js";

/** @typedef {{ game: string, players: number, rules: string, set?: string }} Variant */

/**
 * The user's sets, which are fetched once for each form.
 * @type {WeakMap<Variant, Server.ListedSet[]>}
 */
const setsByForm = new WeakMap();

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
      radios("Game", titles, game.name, (name) =>
        change({ game: name, rules: "", set: undefined }),
      ),
    ),
    game.takes_sets && setField(game, variant),
    radios("Players", counts, variant.players, (players) => change({ players })),
    game.offered.length > 0 && optionFields(game.offered, variant, (rules) => change({ rules })),
  ];
}

/**
 * Offers the user's sets for the game. Unless one is chosen, the latest that can be played is.
 * @param {Server.GameSetup} game
 * @param {Variant} variant
 */
function setField(game, variant) {
  const element = h("div.stack");
  /** @param {Server.ListedSet[]} all */
  const show = (all) => {
    setsByForm.set(variant, all);
    if (variant.game !== game.name) return;
    const sets = all.filter((set) => set.game === game.name && set.playable);
    /** @type {[string, Content][]} */
    const choices = sets.map(({ name, title }) => [name, h("span.set-label", title)]);
    const usual = game.set_file ?? "Invented stand-in";
    choices.splice(game.set_file ? 0 : choices.length, 0, ["", usual]);
    if (!choices.some(([name]) => name === variant.set)) variant.set = choices[0][0];
    const choose = (/** @type {string} */ set) => Object.assign(variant, { set });
    fill(
      element,
      radios("Cards", choices, variant.set ?? "", choose),
      h("p", h("a", { href: "#sets" }, sets.length ? "Edit your sets" : "Enter your own box")),
    );
  };
  const known = setsByForm.get(variant);
  if (known) show(known);
  else attempt(() => ask("sets").then(show));
  return element;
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
