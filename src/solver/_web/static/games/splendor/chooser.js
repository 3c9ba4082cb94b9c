// Turns clicks on gems and cards into one of the server's legal moves.
//
// Clicks pick the action. While several moves share it, the prompt asks about the first part
// in which they differ.

import { figure } from "../../board/pieces.js";
import { button, primary } from "../../controls.js";
import { h } from "../../dom.js";
import { plural } from "../../words.js";
import { amounts, cardInline, gemOf, gemRow } from "./cards.js";
import { cardLook, pieceButton } from "./gallery.js";
import { cardsOn, faceOf, targets } from "./moves.js";
import { byLetter, COLOURS, counted, tokens, within } from "./notation.js";

export class Chooser {
  #taken = []; // the letters picked from the bank
  #onSpot = null; // while a part is open, what a click on the table means
  #asked = 0; // counts prompts, so that a late answer does not replace a newer one

  constructor(board, lead) {
    Object.assign(this, { board, lead, view: board.view });
    this.moves = this.view.moves.map(({ move, parts }) => ({ move, ...parts }));
  }

  reset() {
    this.#taken = [];
    this.#onSpot = null;
    if (this.view.chances.length) return this.#askDraw();
    const pass = this.moves.filter(({ action }) => action === "pass");
    if (pass.length)
      this.#ask(
        [],
        [this.lead, " Nothing else is legal."],
        primary("Pass", () => this.#narrow(pass)),
      );
    else this.#ask([], [this.lead, h("span.faint", " Pick gems from the bank, or a card.")]);
  }

  click(spot) {
    const [kind, name] = spot.split(":");
    if (this.#onSpot) return this.#onSpot(kind, name);
    if (kind === "gem") return this.#pickGem(name);
    this.#taken = [];
    return kind === "noble" ? this.#tellNoble(name) : this.#pickCard(spot, name);
  }

  #ask(spots, question, answers = [], options = {}) {
    this.#asked++;
    this.board.mark("chosen", spots);
    this.board.prompt(question, answers, options);
  }

  #cancel() {
    return button("Cancel", () => this.reset(), { class: "quiet" });
  }

  async #pickGem(letter) {
    const takes = this.moves.filter(({ action }) => action === "take");
    const leadsOn = (letters) => takes.filter(({ gems }) => within(letters, gems));
    const [more, less] = [[...this.#taken, letter], this.#taken.filter((each) => each !== letter)];
    const refused = leadsOn(more).length === 0 && !this.#taken.includes(letter);
    const taken = (this.#taken = leadsOn(more).length ? more : less);
    if (!taken.length && !refused) return this.reset();
    const whole = leadsOn(taken).filter(({ gems }) => tokens(gems).length === taken.length);
    const complete = whole.length > 0 && whole.length === leadsOn(taken).length;
    const show = (note) =>
      this.#ask(
        taken.map((each) => `gem:${each}`),
        [taken.length > 0 && h("b", "Take ", gemsInWords(taken)), " ", note],
        [whole.length > 0 && primary("Take", () => this.#narrow(whole)), this.#cancel()],
        { focus: complete },
      );
    show(!complete && h("span.faint", "Pick more."));
    if (refused) await this.#explain(`take ${more.join("")}`, show);
  }

  async #pickCard(spot, name) {
    const card = cardsOn(this.view.scene).find((each) => each.name === name);
    const offer = (action, label, make) => {
      const moves = this.moves.filter((move) => move.action === action && targets(move)[0] === spot);
      return moves.length > 0 && make(label, () => this.#narrow(moves));
    };
    const buy = offer("buy", "Buy", primary);
    const reserve = offer("reserve", "Reserve", buy ? button : primary);
    const subject = card
      ? h("span.sketch", cardInline(card))
      : h("b", `The top card of deck ${name[1]}`);
    const show = (note) =>
      this.#ask([spot], [subject, " ", note], [buy, reserve, this.#cancel()], { focus: true });
    show(card?.short > 0 && h("span.faint", `${plural(card.short, "token")} short.`));
    if (!buy && !reserve) await this.#explain(`${card ? "buy" : "reserve"} ${name}`, show);
  }

  async #explain(move, show) {
    const asked = this.#asked;
    const reason = await this.board.refusal(move);
    if (asked === this.#asked && this.board.heeds(this)) show(h("span.problem", reason));
  }

  #tellNoble(name) {
    const { missing, short } = this.view.scene.nobles.find((noble) => noble.name === name);
    const need = short
      ? ["Cards still needed for this noble: ", amounts(missing)]
      : "This noble is ready to visit.";
    this.#ask([`noble:${name}`], need, this.#cancel());
  }

  #narrow(moves) {
    const differ = (part) => kinds(moves, part).length > 1;
    this.#onSpot = () => {};
    if (differ("payment")) return this.#askPayment(moves);
    if (differ("returned")) return this.#askReturn(moves, []);
    if (differ("noble")) return this.#askNoble(moves);
    return this.board.play(moves[0].move);
  }

  #choice(gems, moves, answer) {
    return button(amounts(byLetter(gems)), () => this.#narrow(moves), { "data-answer": answer });
  }

  #askPayment(moves) {
    const ways = kinds(moves, "payment").sort(([a], [b]) => a.payment.gold - b.payment.gold);
    const answers = ways.map((alike, at) => {
      const { payment } = alike[0];
      return this.#choice(payment, alike, `pay ${at ? counted(byLetter(payment)) : "least"}`);
    });
    answers[0].classList.add("usual");
    this.#ask(targets(moves[0]), h("b", "How will you pay?"), [answers, this.#cancel()], {
      focus: true,
      many: ways.length > 4,
    });
  }

  /** One token at a time, since three can go back in dozens of ways. */
  #askReturn(moves, given) {
    const left = tokens(moves[0].returned).length - given.length;
    if (left === 0) return this.#narrow(moves);
    const answers = Object.entries(COLOURS).map(([letter, colour]) => {
      const fitting = moves.filter((move) => within([...given, letter], move.returned));
      const give = () => this.#askReturn(fitting, [...given, letter]);
      return (
        fitting.length > 0 &&
        button([gemOf(letter), colour], give, { "data-answer": `return ${letter}` })
      );
    });
    const question = [
      h("b", `Too many tokens. Return ${left}${given.length ? " more" : ""}:`),
      given.length > 0 && [" so far ", gemsInWords(given)],
    ];
    this.#ask(targets(moves[0]), question, [answers, this.#cancel()], { focus: true });
  }

  #askNoble(moves) {
    const answers = moves.map((move) =>
      this.#choice(move.noble.needs, [move], `noble ${move.noble.name}`),
    );
    this.#onSpot = (kind, name) =>
      kind === "noble" && answers[moves.findIndex(({ noble }) => noble.name === name)]?.click();
    const spots = moves.map(({ noble }) => `noble:${noble.name}`);
    this.#ask(spots, h("b", "Which noble visits?"), [answers, this.#cancel()], { focus: true });
  }

  #askDraw() {
    this.#onSpot = () => {};
    const answers = this.view.chances.map(({ move, parts }) =>
      pieceButton(faceOf(parts.card), cardLook, () => this.board.play(move)),
    );
    this.#ask([], this.lead, answers, { many: true });
  }
}

/** The moves in groups that agree on one of their parts. */
const kinds = (moves, part) => [
  ...Map.groupBy(moves, (move) => JSON.stringify(move[part])).values(),
];

function gemsInWords(letters) {
  return figure(
    "span.sketch",
    letters.map((letter) => COLOURS[letter]).join(", "),
    {},
    gemRow(letters),
  );
}
