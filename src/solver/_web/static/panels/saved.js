// A list of the games and studies that the server keeps, each with a button that deletes it.

import { address } from "../address.js";
import { change } from "../api.js";
import { button, confirmed, note } from "../controls.js";
import { h } from "../dom.js";
import { gameModule } from "../games/games.js";
import { listed, plural } from "../words.js";

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Server.ListedGame} game */
const continueAddress = ({ name, study }) =>
  study ? address("study", `game/${name}`) : address("play", name);

/**
 * @param {string} heading
 * @param {Server.ListedGame[]} games
 * @param {(game: Server.ListedGame) => string} [addressOf] by default, where the game continues
 */
export function savedGames(heading, games, addressOf = continueAddress) {
  const rows = games.map((game) => gameRow(game, addressOf(game)));
  const list = h("ul.saved", { tabindex: -1 }, rows);
  return games.length > 0 && h("section.panel", h("h2", heading), list);
}

/**
 * @param {Server.ListedGame} game
 * @param {string} href
 */
function gameRow(game, href) {
  const title = game.label || game.title || game.name;
  const row = h("li");
  const remove = async () => {
    await change("delete", { name: game.name, saved: game.saved });
    row.parentElement?.focus({ preventScroll: true });
    row.remove();
  };
  const confirm = () =>
    confirmed(`Delete “${title}”?`, `${game.file} is deleted for good.`, "Yes, delete", remove);
  const readable = /** @type {Required<Server.ListedGame>} */ (game); // unless it has a problem
  row.append(
    game.problem ? note(game.problem) : gameLink(readable, title, href),
    button("Delete", confirm, { class: "quiet", "aria-label": `Delete ${game.name}` }),
  );
  return row;
}

/**
 * @param {Required<Server.ListedGame>} game
 * @param {string} title
 * @param {string} href
 */
function gameLink(game, title, href) {
  const { study, levels, seat, players, options } = game;
  const facts = [
    game.label && game.title,
    !game.name.startsWith(`${game.game}-`) && game.name, // the user has named the file
    seat && players > 1 ? `Seat ${seat} of ${players}` : plural(players, "player"),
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
