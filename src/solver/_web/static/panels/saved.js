// A list of the games and studies that the server keeps, each with a button that deletes it.

import { address, forgetGame } from "../address.js";
import { ask, change, Refusal } from "../api.js";
import { button, confirmed, note, refreshOnReturn } from "../controls.js";
import { fill, h } from "../dom.js";
import { gameModule } from "../games/games.js";
import { listed, plural } from "../words.js";

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Server.ListedGame} game */
const continueAddress = ({ name, study }) =>
  study ? address("study", `game/${name}`) : address("play", name);

/**
 * @typedef {object} ListOptions
 * @property {(game: Server.ListedGame) => unknown} [includes] by default, every game
 * @property {(game: Server.ListedGame) => string} [addressOf] by default, where the game continues
 */

/**
 * The list fetches the games again whenever they may have changed.
 * @param {string} heading
 * @param {Server.ListedGame[]} games
 * @param {ListOptions} [options]
 */
export function savedGames(heading, games, options = {}) {
  const { includes = () => true, addressOf = continueAddress } = options;
  const list = h("ul.saved", { tabindex: -1 });
  const panel = h("section.panel", h("h2", heading), list);
  /** @type {Server.ListedGame[]} */
  let shown = [];
  /** @param {Server.ListedGame[]} current */
  const show = (current) => {
    const included = current.filter(includes);
    panel.hidden = included.length === 0;
    if (JSON.stringify(included) === JSON.stringify(shown)) return; // redrawing could lose a click
    shown = included;
    fill(
      list,
      shown.map((game) => gameRow(game, addressOf(game), () => remove(game))),
    );
  };
  const refresh = async () => show(await ask("games"));
  /** @param {Server.ListedGame} game */
  const remove = async ({ name, saved }) => {
    list.focus({ preventScroll: true });
    try {
      await change("delete", { name, saved });
      show(shown.filter((game) => game.name !== name));
    } catch (error) {
      if (error instanceof Refusal) await refresh();
      if (shown.some((game) => game.name === name)) throw error;
    }
    forgetGame(name);
  };
  show(games);
  refreshOnReturn(panel, refresh);
  return panel;
}

/**
 * @param {Server.ListedGame} game
 * @param {string} href
 * @param {() => Promise<void>} remove
 */
function gameRow(game, href, remove) {
  const title = game.label || game.title || game.name;
  const confirm = () =>
    confirmed(`Delete “${title}”?`, `${game.file} is deleted for good.`, "Yes, delete", remove);
  const readable = /** @type {Required<Server.ListedGame>} */ (game); // unless it has a problem
  return h(
    "li",
    game.problem ? note(game.problem) : gameLink(readable, title, href),
    button("Delete", confirm, { class: "quiet", "aria-label": `Delete ${game.name}` }),
  );
}

/**
 * @param {Required<Server.ListedGame>} game
 * @param {string} title
 * @param {string} href
 */
function gameLink(game, title, href) {
  const { study, levels, seat, players, names, options } = game;
  const who = names.length > 0 ? listed(names) : plural(players, "player");
  const facts = [
    game.label && game.title,
    !game.name.startsWith(`${game.game}-`) && game.name, // the user has named the file
    seat && players > 1 ? `Seat ${seat} of ${players}` : who,
    !study && levels.length > 0 && `Level ${listed(levels.map(String))}`,
    plural(game.moves, "move"),
    ...options,
  ];
  return h(
    "a",
    { href },
    gameModule(game.game).emblem(),
    h(
      "span",
      h("b", title),
      h("small", facts.filter(Boolean).join(" · ")),
      game.notes.map((text) => h("small", `Note: ${text}`)),
    ),
    h(
      "span.standing",
      h("span", game.result ?? (study ? "Study" : "Continue"), " ", h("b", game.scores.join("–"))),
      h("small", TIME_FORMAT.format(game.saved * 1000)),
    ),
  );
}
