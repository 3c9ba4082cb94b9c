// The games that the server keeps.

import { address } from "../address.js";
import { note } from "../controls.js";
import { h } from "../dom.js";
import { GAMES } from "../games/games.js";
import { plural } from "../words.js";

/** Each game links to the mode, with `prefix` before its name. */
export function savedGames(heading, games, mode, prefix = "") {
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const row = ({ name, game, title, players, moves, result, saved, problem }) =>
    problem
      ? h("li", note(problem))
      : h(
          "li",
          h(
            "a",
            { href: address(mode, prefix + name) },
            GAMES[game].emblem(),
            h(
              "span",
              h("b", title),
              h("small", ` ${plural(players, "player")}, ${plural(moves, "move")}`),
            ),
            h("span", result ?? "Continue"),
            h("small", when.format(saved * 1000)),
          ),
        );
  return games.length > 0 && h("section.panel", h("h2", heading), h("ul.saved", games.map(row)));
}
