// Sets up a position by picking cards. It only writes the text: the server says if it can be.

import { ask } from "../../api.js";
import { badge, spot } from "../../board/pieces.js";
import { attempt, button, dialog, field, primary, problemLine, radios } from "../../controls.js";
import { fill, h, refill, times } from "../../dom.js";
import { optionFields } from "../../panels/variant.js";
import { capital, listed } from "../../words.js";
import { cardBack, cardFace, cardWords, gemOf, nobleFace, nobleWords } from "./cards.js";
import { catalogue } from "./catalogue.js";
import {
  cleared,
  draftOf,
  dropDraft,
  emptySeat,
  keepDraft,
  keptDraft,
  rowField,
  seatField,
  textOf,
} from "./draft.js";
import { HAND } from "./moves.js";
import { COLOURS, LETTERS } from "./notation.js";
import { fillHand, fillTable, isOpen, placesOf } from "./picker.js";

// Within these, the server words what is wrong without quoting notation.
const [MOST_HELD, MOST_POINTS] = [20, 99];

/** `done` gets the position's text, or nothing if the user gives up. */
export async function builder(view, done) {
  const [box, setup] = await Promise.all([catalogue(), ask("setup")]);
  const { offered } = setup.games.find(({ name }) => name === "splendor");
  return new Builder(view, box, offered, done).element;
}

class Builder {
  #problem = problemLine();
  #rulesOpen = false;
  element = h("div.split.builder");

  constructor(view, box, offered, done) {
    this.view = view;
    this.box = box;
    this.offered = offered.filter(({ name }) => name !== "target=21"); // that has a field here
    this.done = done;
    this.draft = keptDraft() ?? draftOf(view);
    this.#draw();
  }

  #draw() {
    const { draft } = this;
    const places = placesOf(draft);
    const holders = (row) => places.filter((at) => at.row === row).map((at) => this.#holder(at));
    const market = h(
      "div.market",
      h("div.nobles", holders(null)),
      draft.rows.map((row) => h("div.cards", h("span.card", cardBack(row.level)), holders(row))),
    );
    const players = h(
      "div.players",
      draft.seats.map((seat, at) => this.#player(seat, at + 1)),
    );
    const finish = h(
      "section.panel.prompt",
      this.#problem,
      primary("Analyse it", () => attempt(() => this.#finish(), this.#problem)),
      button("Cancel", () => this.#leave(), { class: "quiet" }),
    );
    const table = h("section.table.live", h("div.splendor", market, players));
    refill(this.element, this.#side(), h("div.stack", table, finish));
    this.#changed();
  }

  #changed() {
    keepDraft(this.draft);
    fill(this.#problem);
  }

  #edit(changes) {
    Object.assign(this.draft, changes);
    this.#draw();
  }

  #side() {
    const { draft, view } = this;
    const numbers = (from, to) => times(to - from + 1, (at) => [from + at, from + at]);
    const resize = (count) =>
      this.#edit({
        seats: times(count, (at) => draft.seats[at] ?? emptySeat()),
        nobles: draft.nobles.slice(0, count + 1),
        turn: Math.min(draft.turn, count),
      });
    const enter = () => {
      this.#edit(cleared(draft));
      this.#fill(placesOf(draft)[0].name);
    };
    const older = view.game === "splendor" && draft.from !== view.text;
    const choice = { players: draft.seats.length, rules: draft.rules };
    const rules = h(
      "details",
      {
        open: this.#rulesOpen,
        ontoggle: ({ target }) => {
          this.#rulesOpen = target.open;
        },
      },
      h("summary", "House rules"),
      h(
        "div.stack",
        field("Points to win", this.#number("Points to win", draft, "target")),
        optionFields(this.offered, choice, (rules) => this.#edit({ rules })),
      ),
    );
    return h(
      "section.panel",
      h("div.row.spread", h("h2", "Build a position"), button("Enter a new table", enter)),
      h("p.faint", "Tap a card or a noble to change it. Points include nobles."),
      older && [
        h("p.note", "This is the table that you left unfinished."),
        button("Start from the board instead", () => this.#edit(draftOf(view))),
      ],
      h(
        "div.fields",
        radios("Players", numbers(2, 4), draft.seats.length, resize),
        radios("To move", numbers(1, draft.seats.length), draft.turn, (turn) =>
          this.#edit({ turn }),
        ),
      ),
      rules,
    );
  }

  #number(label, counts, key, max = MOST_POINTS) {
    return h("input", {
      type: "number",
      min: 0,
      max,
      inputmode: "numeric",
      value: counts[key] ?? 0,
      "aria-label": label,
      "data-key": label,
      onfocus: ({ target }) => target.select(),
      oninput: ({ target }) => {
        counts[key] = Number(target.value);
        this.#changed();
      },
    });
  }

  #player(seat, number) {
    const who = `Player ${number}`;
    const counts = (kind, gems, letters) => [
      h("small", capital(kind)),
      letters.map((letter) =>
        this.#number(`${who} ${COLOURS[letter]} ${kind}`, gems, letter, MOST_HELD),
      ),
    ];
    const points = field("Points", this.#number(`${who} points`, seat, "points"));
    return h(
      "section.player",
      h("header", badge(number), h("b", who), points),
      h(
        "div.counts",
        h("span"),
        LETTERS.map(gemOf),
        counts("tokens", seat.tokens, LETTERS),
        counts("cards", seat.bonuses, LETTERS.slice(0, -1)),
      ),
      h(
        "div.reserves",
        h("small", "Reserved"),
        times(HAND, (at) => this.#reserved(seat.reserved, at, `${who} reserved card ${at + 1}`)),
      ),
    );
  }

  #reserved(hand, at, name) {
    const card = hand[at];
    const onclick = () => fillHand(this.draft, this.box, name, hand, at, () => this.#back(name));
    const look = card?.name
      ? [cardWords(card), cardFace(card)]
      : card && [`An unseen level ${card.level} card`, cardBack(card.level)];
    const hidden = h("input", {
      type: "checkbox",
      checked: card?.hidden,
      "aria-label": `${name} is hidden from rivals`,
      onchange: ({ target }) => {
        card.hidden = target.checked;
        this.#changed();
      },
    });
    return h(
      "div",
      holder("card", name, look, onclick),
      card?.name && h("label", hidden, "Hidden"),
    );
  }

  #holder({ name, pieces, at, row }) {
    const piece = pieces[at];
    const look =
      piece && (row ? [cardWords(piece), cardFace(piece)] : [nobleWords(piece), nobleFace(piece)]);
    return holder(row ? "card" : "noble", name, look, () => this.#fill(name), row?.out);
  }

  #fill(name) {
    fillTable(
      this.draft,
      this.box,
      name,
      () => this.#draw(),
      () => this.#back(name),
    );
  }

  /** After a dialog, whose opener may have been drawn anew. */
  #back(name) {
    this.#draw();
    const place = /** @type {HTMLElement} */ (this.element.querySelector(`[data-spot="${name}"]`));
    place?.focus({ preventScroll: true });
  }

  async #finish() {
    const wrong = [...this.element.querySelectorAll("input")].find((one) => !one.checkValidity());
    if (wrong) {
      wrong.closest("details")?.setAttribute("open", "");
      wrong.focus();
      throw new Error(`${wrong.ariaLabel} must be a whole number from 0 to ${wrong.max}.`);
    }
    const gap = placesOf(this.draft).find((place) => place.row && isOpen(place));
    if (gap) return this.#askAbout(gap);
    const position = textOf(this.draft);
    const refusal = await ask("refusal", { position, move: "" });
    if (refusal) throw new Error(this.#inOwnWords(refusal));
    await this.#leave((await ask("position", { position })).text);
  }

  /** An empty slot tells the engine that its deck is empty, so it must be meant. */
  #askAbout({ name, row }) {
    dialog(`Has deck ${row.level} run out?`, (close) => {
      const yes = () => {
        close();
        row.out = true;
        this.#draw();
        return attempt(() => this.#finish(), this.#problem);
      };
      const no = () => {
        close();
        this.#fill(name);
      };
      return [
        h("p", `${name} is empty. A place stays empty only when its deck has no cards left.`),
        h("div.row", primary("No, pick the card", no), button("Yes, it has run out", yes)),
      ];
    });
  }

  #inOwnWords({ fields, cause }) {
    const labels = new Map([
      ...this.draft.rows.map(({ level }) => [rowField(level), `the level ${level} row`]),
      ...this.draft.seats.map((_, at) => [seatField(at + 1), `Player ${at + 1}`]),
      ["target", "the points to win"],
    ]);
    const where = listed(fields.map((name) => labels.get(name)).filter(Boolean));
    return where ? `Check ${where}: ${cause}.` : `${capital(cause)}.`;
  }

  /** The draft is kept until the position is safely somewhere else. */
  async #leave(position) {
    dropDraft();
    try {
      await this.done(position);
    } catch (error) {
      keepDraft(this.draft);
      throw error;
    }
  }
}

/** `look` is a piece's words and its picture. */
function holder(kind, name, look, onclick, out = false) {
  const [words, picture] =
    look || (out ? ["the deck has run out", "Run out"] : ["empty", h("span.sign", "+")]);
  return spot(kind, name, `${name}: ${words}`, { onclick, class: !look && "gap" }, picture);
}
