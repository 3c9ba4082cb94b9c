// Turns clicks on gems and cards into one of the server's legal moves.
//
// Clicks pick the action. While several moves share it, the prompt asks about the first part
// in which they differ. A card that the action draws is shown before a return or a noble.

import { ask } from "../../api.js";
import { BaseChooser, groupMoves, hint, toChoice } from "../../board/chooser.js";
import { attempt, button, primary } from "../../controls.js";
import { fill, h } from "../../dom.js";
import { percent, plural } from "../../words.js";
import { amounts, cardInline, gemOf, gemRow } from "./cards.js";
import { cardFinder, secretDraw } from "./gallery.js";
import { cardsOn, faceOf, HAND, sketch, sketchChoice, targets } from "./moves.js";
import { byLetter, COLOURS, counted, tokens, within } from "./notation.js";

const MOST_TAKEN = 3;
const ADVICE_SECONDS = 0.7;
// Its searches go by another name than the page's, so that they do not cancel the study's.
const PAGE = `chooser-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
let serial = 0;

export class Chooser extends BaseChooser {
  #taken = []; // the letters picked from the bank
  #onSpot = null; // while a part is open, what a click on the table means
  #asked = 0; // counts prompts, so that a late answer does not replace a newer one
  #drawn = null; // once the action has drawn: what the prompt says of that
  #typedDraw = null; // at a real table, that draw's text; empty if the card was not seen

  reset() {
    this.#taken = [];
    this.#onSpot = null;
    this.#drawn = this.view.drawn?.map(({ parts }) => sketch(parts)) ?? null;
    this.#typedDraw = null;
    if (this.#drawn) return this.#narrow(this.moves);
    if (this.view.chances.length) return this.#askDraw();
    const pass = this.movesFor("pass");
    const unseen = this.view.unseen.length > 0;
    const task = pass.length && !unseen ? "Nothing else is legal." : "Pick gems or a card.";
    const answer = pass.length > 0 && primary("Pass", () => this.#narrow(pass));
    this.ask([this.lead, hint(task)], [answer]);
  }

  click(spot) {
    const [kind, name] = spot.split(":");
    if (this.#onSpot) return this.#onSpot(kind, name);
    if (kind === "gem") return this.#pickGem(name);
    this.#taken = [];
    if (kind === "unseen") return this.#askUnseen(spot, Number(name));
    return kind === "noble" ? this.#tellNoble(name) : this.#pickCard(spot, name);
  }

  ask(question, answers, options = {}) {
    this.#asked++;
    const told = this.#drawn && h("span.drawn", this.#drawn);
    super.ask([told, question], answers, told ? { ...options, wide: true } : options);
  }

  /** In a dealt game, an action that has drawn can only be undone. */
  cancel() {
    return !this.view.drawn && super.cancel();
  }

  /** At a real table: asks which card the action drew, and then for the rest of the move. */
  async askDrawFirst(action) {
    const moves = this.moves.filter(({ beforeDraw }) => beforeDraw === action);
    const goOn = (draw, told) => {
      this.#typedDraw = draw;
      this.#drawn = [told, draw && this.#advice(`${action} ${draw}`, moves)];
      this.#narrow(moves);
    };
    if (moves[0].source === "deck") {
      const draw = await secretDraw(moves[0], this.view);
      return this.widget.isActive(this) && goOn(draw ?? "", null);
    }
    const asked = this.#asked;
    const after = await ask("apply", { position: this.view.text, move: moves[0].move });
    if (asked !== this.#asked || !this.widget.isActive(this)) return false;
    const pick = ({ move, parts }) => goOn(move, sketch(parts));
    const cards = after.chances.map((draw) => ({ ...faceOf(draw.parts.card), draw }));
    const atRandom = () => pick(after.chances[Math.floor(Math.random() * cards.length)]);
    const runOut = after.run_out && button("The deck has run out", () => goOn(after.run_out, null));
    this.#onSpot = () => {};
    return this.ask(
      [h("b", "What came up? "), button("Pick at random", atRandom)],
      [cardFinder(cards, ({ draw }) => pick(draw)), runOut, this.cancel()],
      { chosen: targets(moves[0]), wide: true },
    );
  }

  /** Fills in later. The study's own advice is for the position before the card was known. */
  #advice(begun, moves) {
    const element = h("span.clause.faint");
    const request = { position: this.view.text, move: begun, time: ADVICE_SECONDS };
    attempt(async () => {
      const [best] = (await ask("completions", { ...request, page: PAGE, serial: ++serial })).moves;
      const parts = moves.find(({ move }) => move === best.move);
      fill(element, " Best now: ", sketchChoice(parts), ` (${percent(best.win)})`);
    });
    return element;
  }

  async #pickGem(letter) {
    const leadsOn = (letters) => this.movesFor("take").filter(({ gems }) => within(letters, gems));
    const [more, less] = [[...this.#taken, letter], this.#taken.filter((each) => each !== letter)];
    const refused = leadsOn(more).length === 0 && !this.#taken.includes(letter);
    const taken = leadsOn(more).length ? more : less;
    this.#taken = taken;
    if (!taken.length && !refused) return this.reset();
    const whole = leadsOn(taken).filter(({ gems }) => tokens(gems).length === taken.length);
    const complete = whole.length > 0 && whole.length === leadsOn(taken).length;
    // The token that goes back confirms the move, which saves a tap.
    if (complete && !refused && whole.length > 1) return this.#narrow(whole);
    const show = (note) =>
      this.ask(
        [taken.length > 0 && h("b", "Take ", gemRow(taken)), note],
        [whole.length > 0 && primary("Take", () => this.#narrow(whole)), this.cancel()],
        { chosen: taken.map((each) => `gem:${each}`), focus: complete },
      );
    show(!complete && !refused && hint("Pick more."));
    if (!refused) return;
    const asked = this.#asked;
    const reason = await this.#whyNotTake(more);
    if (asked === this.#asked && this.widget.isActive(this)) show(h("span.problem", " ", reason));
  }

  /** Under the house rule, the library would quote its name, or ask for more gems. */
  #whyNotTake(letters) {
    const { token_limit: limit, seats, bank } = this.scene;
    const cap = this.view.options.find(({ name }) => name === "cap");
    const nearLimit = seats[this.view.turn - 1].token_count + MOST_TAKEN > limit;
    const inBank = letters.every((letter) => letter !== "y" && bank[letter]);
    return cap && nearLimit && inBank ? cap.words : this.widget.refusal(`take ${letters.join("")}`);
  }

  #pickCard(spot, name) {
    const card = cardsOn(this.scene).find((each) => each.name === name);
    const offer = (action, label, make) => {
      const moves = this.movesFor(action).filter((move) => targets(move)[0] === spot);
      return moves.length > 0 && make(label, () => this.#narrow(moves));
    };
    const buy = offer("buy", "Buy", primary);
    const reserve = offer("reserve", "Reserve", buy ? button : primary);
    const subject = card ? cardInline(card) : h("b", `The top card of deck ${name[1]}`);
    const notes = this.#obstacles(card, reserve).map(hint);
    this.ask([subject, notes], [buy, reserve, this.cancel()], { chosen: [spot], focus: true });
  }

  #obstacles(card, reserve) {
    const holder = this.scene.seats.find(({ reserved }) => reserved.includes(card));
    const mover = this.scene.seats[this.view.turn - 1];
    if (holder && holder !== mover) return ["Only the player who reserved it can buy it."];
    const full = !reserve && !holder && mover.reserved.length === HAND;
    return [
      card?.short > 0 && `${plural(card.short, "token")} short.`,
      full && `${HAND} cards are reserved already.`,
    ].filter(Boolean);
  }

  /** A card that was reserved from a deck is seen only as it is bought. */
  #askUnseen(spot, level) {
    const buys = this.view.unseen.map(toChoice).filter((move) => move.level === level);
    const cards = groupMoves(buys, ({ card }) => card.name).map(([{ card }]) => faceOf(card));
    const buy = ({ name }) => this.#narrow(buys.filter(({ card }) => card.name === name));
    const question = cards.length
      ? [h("b", "Which card is bought?"), hint("These can be afforded.")]
      : `No level ${level} card that this could be is affordable yet.`;
    const finder = cards.length > 0 && cardFinder(cards, buy);
    this.ask(question, [finder, this.cancel()], { chosen: [spot], wide: cards.length > 0 });
  }

  #tellNoble(name) {
    const { missing, short } = this.scene.nobles.find((noble) => noble.name === name);
    const need = short
      ? ["Cards still needed for this noble: ", amounts(missing)]
      : "This noble is ready to visit.";
    this.ask(need, [this.cancel()], { chosen: [`noble:${name}`] });
  }

  #narrow(moves) {
    const differ = (part) => groupMoves(moves, (move) => move[part]).length > 1;
    this.#onSpot = () => {};
    if (differ("payment")) return this.#askPayment(moves);
    const drawsNext = moves[0].beforeDraw && this.widget.showsDraws && !this.#drawn;
    if (drawsNext) return this.widget.play(moves[0].move);
    if (differ("returned")) return this.#askReturn(moves, []);
    if (differ("noble")) return this.#askNoble(moves);
    // Even with an empty draw this is no listed move, so the draw is not asked for again.
    const draw = this.#typedDraw === null ? "" : ` ${this.#typedDraw}`;
    return this.widget.play(moves[0].move + draw);
  }

  #choice(gems, moves, answer) {
    return button(amounts(byLetter(gems)), () => this.#narrow(moves), { "data-answer": answer });
  }

  #askPayment(moves) {
    const ways = groupMoves(moves, ({ payment }) => payment);
    ways.sort(([a], [b]) => a.payment.gold - b.payment.gold);
    const answers = ways.map((alike, at) => {
      const { payment } = alike[0];
      return this.#choice(payment, alike, `pay ${at ? counted(byLetter(payment)) : "least"}`);
    });
    answers[0].classList.add("usual");
    const options = { chosen: targets(moves[0]), focus: true, wide: ways.length > 4 };
    this.ask(h("b", "How will you pay?"), [answers, this.cancel()], options);
  }

  /** One token at a time, since three can go back in dozens of ways. */
  #askReturn(moves, given) {
    const left = tokens(moves[0].returned).length - given.length;
    if (left === 0) return this.#narrow(moves);
    const answers = Object.entries(COLOURS).map(([letter, colour]) => {
      const fitting = moves.filter((move) => within([...given, letter], move.returned));
      const give = () => this.#askReturn(fitting, [...given, letter]);
      const attributes = { "data-answer": `return ${letter}` };
      return fitting.length > 0 && button([gemOf(letter), colour], give, attributes);
    });
    const question = [
      h("b", `Too many tokens. Return ${left}${given.length ? " more" : ""}:`),
      given.length > 0 && [" so far ", gemRow(given)],
    ];
    this.ask(question, [answers, this.cancel()], { chosen: targets(moves[0]), focus: true });
  }

  #askNoble(moves) {
    const answers = moves.map((move) =>
      this.#choice(move.noble.needs, [move], `noble ${move.noble.name}`),
    );
    this.#onSpot = (kind, name) =>
      kind === "noble" && answers[moves.findIndex(({ noble }) => noble.name === name)]?.click();
    const chosen = moves.map(({ noble }) => `noble:${noble.name}`);
    this.ask(h("b", "Which noble visits?"), [answers, this.cancel()], { chosen, focus: true });
  }

  #askDraw() {
    this.#onSpot = () => {};
    const cards = this.moves.map(({ move, card }) => ({ ...faceOf(card), move }));
    const finder = cardFinder(cards, ({ move }) => this.widget.play(move));
    this.ask(this.lead, [finder, this.runOut()], { wide: true });
  }
}
