// Turns clicks on gems and cards into one of the server's legal moves.
//
// Clicks pick the action. While several moves share it, the prompt asks about the first clause
// in which they differ.

import { figure } from "../../board/pieces.js";
import { attempt, button, primary } from "../../controls.js";
import { h } from "../../dom.js";
import { plural } from "../../words.js";
import { amounts, cardInline, gemOf, gemRow } from "./cards.js";
import { catalogue } from "./catalogue.js";
import { cardLook, pieceButton } from "./gallery.js";
import { cardsOn } from "./moves.js";
import { COLOURS, readGems, readMove, within } from "./notation.js";

export class Chooser {
  #taken = ""; // the letters picked from the bank
  #onSpot = null; // while a clause is open, what a click on the table means
  #asked = 0; // counts prompts, so that a late answer does not replace a newer one

  constructor(board, lead) {
    Object.assign(this, { board, lead, view: board.view });
    this.moves = this.view.moves.map(({ move }) => readMove(move));
  }

  reset() {
    this.#taken = "";
    this.#onSpot = null;
    if (this.view.chances.length) return attempt(() => this.#askDraw());
    const pass = this.moves.filter(({ verb }) => verb === "pass");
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
    this.#taken = "";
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
    const takes = this.moves.filter(({ verb }) => verb === "take");
    const leadsOn = (letters) => takes.filter(({ object }) => within(letters, object));
    const more = this.#taken + letter;
    const refused = leadsOn(more).length === 0 && !this.#taken.includes(letter);
    if (!refused) this.#taken = leadsOn(more).length ? more : this.#taken.replaceAll(letter, "");
    const taken = this.#taken;
    if (!taken && !refused) return this.reset();
    const whole = leadsOn(taken).filter(({ object }) => object.length === taken.length);
    const complete = whole.length > 0 && whole.length === leadsOn(taken).length;
    const show = (note) =>
      this.#ask(
        [...taken].map((each) => `gem:${each}`),
        [taken && h("b", "Take ", gemsInWords(taken)), " ", note],
        [whole.length > 0 && primary("Take", () => this.#narrow(whole)), this.#cancel()],
        { focus: complete },
      );
    show(!complete && h("span.faint", "Pick more."));
    if (refused) await this.#explain(`take ${more}`, show);
  }

  async #pickCard(spot, name) {
    const card = cardsOn(this.view.scene).find((each) => each.name === name);
    const offer = (verb, label, make) => {
      const moves = this.moves.filter((move) => move.verb === verb && move.object === name);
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
    const differ = (clause) => moves.some((move) => move[clause] !== moves[0][clause]);
    this.#onSpot = () => {};
    if (differ("pay")) return this.#askPayment(moves);
    if (differ("return")) return this.#askReturn(moves, "");
    if (differ("noble")) return this.#askNoble(moves);
    return this.board.play(moves[0].move);
  }

  #choice(label, moves, clause, value) {
    const narrow = () => this.#narrow(moves.filter((move) => move[clause] === value));
    return button(label, narrow, { "data-answer": `${clause} ${value ?? "least"}` });
  }

  #askPayment(moves) {
    const { name, payment } = cardsOn(this.view.scene).find(
      (card) => card.name === moves[0].object,
    );
    // The notation leaves out the payment that spends the least gold.
    const ways = new Set([undefined, ...moves.map((move) => move.pay)]);
    const answers = [...ways].map((pay) =>
      this.#choice(amounts(pay ? readGems(pay) : payment), moves, "pay", pay),
    );
    answers[0].classList.add("usual");
    this.#ask([`card:${name}`], h("b", "How will you pay?"), [answers, this.#cancel()], {
      focus: true,
      many: ways.size > 4,
    });
  }

  /** One token at a time, since three can go back in dozens of ways. */
  #askReturn(moves, given) {
    const left = moves[0].return.length - given.length;
    if (left === 0) return this.#narrow(moves);
    const answers = Object.entries(COLOURS).map(([letter, colour]) => {
      const fitting = moves.filter((move) => within(given + letter, move.return));
      const give = () => this.#askReturn(fitting, given + letter);
      return (
        fitting.length > 0 &&
        button([gemOf(letter), colour], give, { "data-answer": `return ${letter}` })
      );
    });
    const question = [
      h("b", `Too many tokens. Return ${left}${given && " more"}:`),
      given && [" so far ", gemsInWords(given)],
    ];
    this.#ask(
      this.board.spots(`${moves[0].verb} ${moves[0].object}`),
      question,
      [answers, this.#cancel()],
      {
        focus: true,
      },
    );
  }

  #askNoble(moves) {
    const answers = moves.map(({ noble }) =>
      this.#choice(amounts(readGems(noble)), moves, "noble", noble),
    );
    this.#onSpot = (kind, name) =>
      kind === "noble" && answers[moves.findIndex(({ noble }) => noble === name)]?.click();
    const spots = moves.map(({ noble }) => `noble:${noble}`);
    this.#ask(spots, h("b", "Which noble visits?"), [answers, this.#cancel()], { focus: true });
  }

  async #askDraw() {
    this.#onSpot = () => {};
    const { cards } = await catalogue();
    if (!this.board.heeds(this)) return;
    const answers = this.view.chances.map(({ move }) => {
      const card = cards.find(({ name }) => name === readMove(move).object);
      return pieceButton(card, cardLook, () => this.board.play(move));
    });
    this.#ask([], this.lead, answers, { many: true });
  }
}

function gemsInWords(letters) {
  return figure(
    "span.sketch",
    [...letters].map((letter) => COLOURS[letter]).join(", "),
    {},
    gemRow(letters),
  );
}
