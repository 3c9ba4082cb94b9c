// The games and studies that the server keeps.

import { address } from "../address.js";
import { change } from "../api.js";
import { button, confirmed, note } from "../controls.js";
import { h } from "../dom.js";
import { GAMES } from "../games/games.js";
import { listed, plural } from "../words.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const home = ({ name, study }) =>
  study ? address("study", `game/${name}`) : address("play", name);

/** `href` gives a game's link. By default that is to where it goes on. */
export function savedGames(heading, games, href = home) {
  const list = h(
    "ul.saved",
    { tabindex: -1 },
    games.map((game) => row(game, href)),
  );
  return games.length > 0 && h("section.panel", heading && h("h2", heading), list);
}

function row(game, href) {
  const title = game.label || game.title || game.name;
  const remove = async () => {
    await change("delete", { name: game.name, saved: game.saved });
    element.parentElement.focus({ preventScroll: true });
    element.remove();
  };
  const ask = () =>
    confirmed(`Delete “${title}”?`, `${game.file} is deleted for good.`, "Yes, delete", remove);
  const element = h(
    "li",
    game.problem ? note(game.problem) : entry(game, title, href(game)),
    button("Delete", ask, { class: "quiet", "aria-label": `Delete ${game.name}` }),
  );
  return element;
}

function entry(game, title, href) {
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
    GAMES[game.game].emblem(),
    h(
      "span",
      h("b", title),
      h("small", facts.filter(Boolean).join(" · ")),
      game.notes.map((text) => h("small", `Note: ${text}`)),
    ),
    h(
      "span.standing",
      h("span", game.result ?? (study ? "Study" : "Continue"), " ", h("b", game.scores.join("–"))),
      h("small", WHEN.format(game.saved * 1000)),
    ),
  );
}
