// The coach's first screen: add games, and say whose and which to go through.

import { address } from "../address.js";
import { attempt, field, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { listed, plural } from "../words.js";
import { choosePlayer, chosenPlayer, count, isCounted } from "./choice.js";
import { arrivals, receive } from "./drop.js";
import { depthField } from "./effort.js";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

export const day = (date) => (date ? DAY.format(new Date(date)) : "no date");

export const reviewOf = (name, number = null) =>
  address("review", number ? `game/${name}/${number}` : `game/${name}`);

export const gamesScreen = (shelf) => [dropZone(), shelf.players.length > 0 && choices(shelf)];

function dropZone() {
  const chosen = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length > 0) attempt(() => receive(files));
  };
  return h(
    "section.panel",
    h(
      "label.drop",
      h("b", "Drop saved games anywhere on this page"),
      h("span.faint", "Records, replays saved from Board Game Arena, or a folder of them"),
      h("span.button", "Choose files"),
      h("input", { type: "file", multiple: true, onchange: chosen }),
    ),
    arrivals,
  );
}

function choices(shelf) {
  const list = h("ul.shelf", { "aria-label": "Games" });
  const show = () => {
    const own = chosenPlayer(shelf).games;
    const games = shelf.games.filter(({ name }) => own.includes(name));
    fill(list, games.map(row).reverse());
  };
  const players = shelf.players.map(({ me, label, games }) => [
    me,
    `${label} (${plural(games.length, "game")})`,
  ]);
  const choose = (me) => {
    choosePlayer(me);
    show();
  };
  const unusable = "still being played, without a move, damaged or saved twice";
  show();
  return h(
    "section.panel",
    h("div.fields", field("Player", select(players, chosenPlayer(shelf).me, choose)), depthField()),
    h(
      "div.row",
      h("a.button.primary", { href: "#coach/progress" }, "See progress"),
      h("a.button", { href: "#coach/puzzles" }, "Solve puzzles"),
    ),
    list,
    shelf.others > 0 && h("small", `Left out: ${plural(shelf.others, "game")} ${unusable}.`),
  );
}

function row({ name, title, names, date, scores }) {
  const onchange = ({ target }) => count(name, target.checked);
  return h(
    "li",
    h(
      "label",
      h("input", { type: "checkbox", checked: isCounted(name), onchange }),
      h("span", h("b", title), h("small", `${listed(names)} · ${scores.join("–")} · ${day(date)}`)),
    ),
    h("a.button", { href: reviewOf(name), "aria-label": `Review ${title}` }, "Review"),
  );
}
