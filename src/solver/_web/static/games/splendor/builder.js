// Sets up a position by picking cards. It only writes the text: the server says if it can be.

import { ask } from "../../api.js";
import { badge, spot } from "../../board/pieces.js";
import { attempt, button, field, primary, problemLine, radios } from "../../controls.js";
import { h, refill, times } from "../../dom.js";
import { cardBack, gemOf } from "./cards.js";
import { catalogue } from "./catalogue.js";
import { draftOf, emptySeat, inUse, textOf } from "./draft.js";
import { cardLook, nobleLook, pick } from "./gallery.js";
import { COLOURS, LETTERS } from "./notation.js";

/** `done` gets the position's text, or nothing if the user gives up. */
export async function builder(view, done) {
  return new Builder(draftOf(view), await catalogue(), done).element;
}

class Builder {
  #problem = problemLine();
  #text = h("code.draft");
  element = h("div.split.builder");

  constructor(draft, box, done) {
    Object.assign(this, { draft, box, done });
    this.#draw();
  }

  #draw() {
    const { draft } = this;
    const market = h(
      "div.market",
      h(
        "div.nobles",
        times(draft.seats.length + 1, (place) => this.#noble(place)),
      ),
      draft.rows.map(({ level, cards }) =>
        h(
          "div.cards",
          h("span.card", cardBack(level)),
          times(4, (place) => this.#slot(cards, place, level)),
        ),
      ),
    );
    const players = h(
      "div.players",
      draft.seats.map((seat, at) => this.#player(seat, at + 1)),
    );
    refill(this.element, h("section.table.live", h("div.splendor", market, players)), this.#side());
    this.#changed();
  }

  #changed() {
    this.#text.textContent = textOf(this.draft);
  }

  #side() {
    const { draft } = this;
    const numbers = (from, to) => times(to - from + 1, (at) => [from + at, from + at]);
    const edit = (change) => (value) => {
      change(value);
      this.#draw();
    };
    const resize = edit((count) => {
      draft.seats = times(count, (at) => draft.seats[at] ?? emptySeat());
      draft.nobles = draft.nobles.slice(0, count + 1);
      draft.turn = Math.min(draft.turn, count);
    });
    const clear = edit(() => {
      for (const row of draft.rows) row.cards = [];
      Object.assign(draft, { nobles: [], seats: draft.seats.map(emptySeat), turn: 1, gone: [] });
    });
    const finish = async () => this.done((await ask("position", { position: textOf(draft) })).text);
    return h(
      "section.panel",
      h("h2", "Build a position"),
      h(
        "p.faint",
        "Click a card or a noble to change it. Points include nobles; the bank holds the rest of the tokens.",
      ),
      radios("Players", numbers(2, 4), draft.seats.length, resize),
      radios(
        "To move",
        numbers(1, draft.seats.length),
        draft.turn,
        edit((turn) => (draft.turn = turn)),
      ),
      this.#text,
      this.#problem,
      h(
        "div.row",
        primary("Analyse it", () => attempt(finish, this.#problem)),
        button("Clear the table", clear),
        button("Cancel", () => this.done()),
      ),
    );
  }

  #player(seat, number) {
    const input = (label, counts, key) =>
      h("input", {
        type: "number",
        min: 0,
        value: counts[key] ?? 0,
        "aria-label": `Player ${number} ${label}`,
        oninput: ({ target }) => {
          counts[key] = Number(target.value);
          this.#changed();
        },
      });
    const counts = (kind, gems, letters) => [
      h("small", kind),
      letters.map((letter) => input(`${COLOURS[letter]} ${kind}`, gems, letter)),
    ];
    return h(
      "section.player",
      h(
        "header",
        badge(number),
        h("b", `Player ${number}`),
        field("Points", input("points", seat, "points")),
      ),
      h(
        "div.counts",
        h("span"),
        LETTERS.map(gemOf),
        counts("tokens", seat.tokens, LETTERS),
        counts("cards", seat.bonuses, LETTERS.slice(0, -1)),
      ),
      h(
        "div.hand",
        times(3, (place) => this.#slot(seat.reserved, place, null, `Player ${number} reserved`)),
      ),
    );
  }

  /** A place for a card: in the row of a level, or in a hand, where any level will do. */
  #slot(cards, place, level, where = `Level ${level}`) {
    const card = cards[place];
    const name = `${where} card ${place + 1}`;
    const offers = () => [
      ...this.#free(this.box.cards, card).filter((each) => !level || each.level === level),
      ...(level ? [] : times(3, (at) => ({ name: null, level: at + 1, hidden: true }))),
    ];
    const onclick = () => attempt(() => this.#replace(cards, place, name, offers(), cardLook));
    return holder("card", name, card && cardLook(card), onclick);
  }

  #noble(place) {
    const { nobles } = this.draft;
    const name = `Noble ${place + 1}`;
    const offers = () => this.#free(this.box.nobles, nobles[place]);
    const onclick = () => attempt(() => this.#replace(nobles, place, name, offers(), nobleLook));
    return holder("noble", name, nobles[place] && nobleLook(nobles[place]), onclick);
  }

  #free(pieces, current) {
    const used = inUse(this.draft);
    return pieces.filter(({ name }) => name === current?.name || !used.has(name));
  }

  async #replace(pieces, place, title, offers, look) {
    pieces[place] = await pick(title, offers, look, "Leave it empty");
    this.#draw();
  }
}

function holder(kind, name, look, onclick) {
  const label = `${name}: ${look?.words ?? "empty"}`;
  return spot(
    kind,
    name,
    label,
    { onclick, class: !look && "gap" },
    look?.picture ?? h("span.sign", "+"),
  );
}
