// Turns clicks on gems and cards into one of the server's legal moves.
//
// Clicks pick the action. While several moves share it, the prompt asks about the first part
// in which they differ. A card that the action draws is shown before a return or a noble.

import { ask } from "../../api.js";
import { BaseChooser, groupMoves, hint, toChoice } from "../../board/chooser.js";
import { fieldsOf, notationOf, spellList } from "../../board/notation.js";
import { attempt, button, confirmed, primary } from "../../controls.js";
import { fill, h } from "../../dom.js";
import { percent, plural } from "../../words.js";
import { amounts, cardInline, gemIcon, tokenRow } from "./cards.js";
import { cardFinder, secretDraw } from "./gallery.js";
import { colourOf, includesTokens, LETTERS, spellGems, TOKEN_COLOURS, total } from "./gems.js";
import { actionSpots, pileSpot, sketch, sketchEndOfTurn } from "./moves.js";

/** @import { QuestionOptions } from "../../board/chooser.js" */

/** @typedef {Choice<Splendor.Parts>} Move */

const ADVICE_SECONDS = 0.7;
// The server cancels a page's search when that page starts another. Advice on a return or a noble
// has its own page id, so that it does not cancel the study's analysis.
const ADVICE_PAGE = `chooser-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
let adviceSerial = 0;

const FEWER_GEMS_RULE = "fewer";

const ignoreClick = () => {};

/** @extends {BaseChooser<Splendor.Board, Splendor.Parts>} */
export class Chooser extends BaseChooser {
  /** @type {string[]} the colours picked from the bank so far */
  #taken = [];
  /** @type {((kind: string, name: string) => unknown) | null} takes clicks during a question */
  #onClick = null;
  /** Counts prompts, so that a late answer from the server does not replace a newer prompt. */
  #prompts = 0;
  /** @type {Content} once the action has drawn, what the prompt shows of that */
  #drawn = null;
  /** @type {string | null} at a real table, that draw's notation; empty if it was not seen */
  #drawText = null;

  reset() {
    this.#taken = [];
    this.#onClick = null;
    this.#drawn = this.view.drawn?.map(({ parts }) => sketch(parts)) ?? null;
    this.#drawText = null;
    if (this.#drawn) return this.#narrow(this.moves);
    if (this.view.chances.length) return this.#askDraw();
    const pass = this.movesFor("pass");
    const mustPass = pass.length > 0 && this.view.unseen.length === 0;
    const task = mustPass ? "Nothing else is legal." : "Pick gems or a card.";
    const answer = pass.length > 0 && primary("Pass", () => this.#narrow(pass));
    this.ask([this.lead, hint(task)], [answer]);
  }

  /** @param {string} spot */
  click(spot) {
    const [kind, name] = spot.split(":");
    if (this.#onClick) return this.#onClick(kind, name);
    if (kind === "gem") return this.#pickGem(colourOf(name));
    this.#taken = [];
    if (kind === "unseen") return this.#askUnseen(spot, Number(name));
    return kind === "noble" ? this.#showNoble(name) : this.#pickCard(spot, name);
  }

  /**
   * @param {Content} question
   * @param {Content} answers
   * @param {QuestionOptions} [options]
   */
  ask(question, answers, options = {}) {
    this.#prompts++;
    const drawn = this.#drawn ? h("span.drawn", this.#drawn) : null;
    super.ask([drawn, question], answers, drawn ? { ...options, wide: true } : options);
  }

  /** A double click on a pile takes two. */
  get expectsSecondClick() {
    const taken = this.#taken;
    return !this.#onClick && taken.length === 1 && this.#takesOf([...taken, ...taken]).length > 0;
  }

  /** In a dealt game, an action that has drawn cannot be cancelled, only undone. */
  #cancelButton() {
    return !this.view.drawn && this.cancel();
  }

  get #mover() {
    const { players, mover } = this.view.board;
    return players[mover - 1];
  }

  /**
   * At a real table: asks which card the action drew, and then for the rest of the move.
   * @param {string} action
   */
  async askDrawFirst(action) {
    const moves = this.moves.filter(({ beforeDraw }) => beforeDraw === action);
    /** @type {(draw: string, picture: Content) => unknown} */
    const continueWith = (draw, picture) => {
      this.#drawText = draw;
      this.#drawn = [picture, draw && this.#advice(`${action} ${draw}`, moves)];
      return this.#narrow(moves);
    };
    if (moves[0].source === "deck") {
      const draw = await secretDraw(moves[0], this.view);
      if (this.widget.isActive(this)) continueWith(draw ?? "", null);
      return;
    }
    const prompt = this.#prompts;
    /** @type {Splendor.View} */
    const after = await ask("apply", { position: this.view.text, move: moves[0].move });
    if (!this.#stillShows(prompt)) return;
    const [draws, runOut] = [after.chances.map(toChoice), after.run_out];
    /** @param {Move} draw */
    const pick = (draw) => continueWith(draw.move, sketch(draw));
    const pickAtRandom = () => pick(draws[Math.floor(Math.random() * draws.length)]);
    this.#onClick = ignoreClick;
    this.ask(
      [h("b", "What came up? "), button("Pick at random", pickAtRandom)],
      [
        finderOf(draws, ([draw]) => pick(draw)),
        runOut && button("The deck has run out", () => continueWith(runOut, null)),
        this.#cancelButton(),
      ],
      { chosen: actionSpots(moves[0]), wide: true },
    );
  }

  /** @param {number} prompt the value of #prompts before a request to the server */
  #stillShows(prompt) {
    return prompt === this.#prompts && this.widget.isActive(this);
  }

  /**
   * An element that will show the best return or noble. The study's own analysis cannot, since it
   * is of the position before the card was known.
   * @param {string} actionAndDraw
   * @param {Move[]} moves
   */
  #advice(actionAndDraw, moves) {
    const element = h("span.clause.faint");
    attempt(async () => {
      const analysis = await ask("completions", {
        position: this.view.text,
        move: actionAndDraw,
        time: ADVICE_SECONDS,
        page: ADVICE_PAGE,
        serial: ++adviceSerial,
      });
      const [best] = analysis.moves;
      const [parts] = moves.filter(({ move }) => move === best.move);
      fill(element, " Best now: ", sketchEndOfTurn(parts), ` (${percent(best.win)})`);
    });
    return element;
  }

  /**
   * Adds the gem to those picked if a legal take has them all, or else puts that colour back.
   * @param {string} colour
   */
  async #pickGem(colour) {
    const wanted = [...this.#taken, colour];
    const allowed = this.#takesWith(wanted).length > 0;
    const refused = !allowed && !this.#taken.includes(colour);
    const taken = allowed ? wanted : this.#taken.filter((other) => other !== colour);
    this.#taken = taken;
    if (!taken.length && !refused) return this.reset();
    const exact = this.#takesOf(taken);
    const complete = exact.length > 0 && exact.length === this.#takesWith(taken).length;
    const isShort = taken.length > 0 && exact.length === 0 && this.widget.canChangeRules;
    // Several exact moves differ in their return. Choosing that confirms the take, saving a tap.
    if (complete && !refused && exact.length > 1) return this.#narrow(exact);
    /** @param {Content} note */
    const show = (note) =>
      this.ask(
        [taken.length > 0 && h("b", "Take ", tokenRow(taken)), note],
        [
          exact.length > 0 && primary("Take", () => this.#narrow(exact)),
          isShort && button("No more…", () => this.#offerFewerGems(taken)),
          this.#cancelButton(),
        ],
        { chosen: taken.map(pileSpot), focus: complete },
      );
    show(!complete && !refused && hint("Pick more."));
    if (!refused) return;
    const prompt = this.#prompts;
    const reason = await this.#whyNotTake(wanted);
    if (this.#stillShows(prompt)) show(h("span.problem", " ", reason));
  }

  /** @param {string[]} tokens */
  #takesWith(tokens) {
    return this.movesFor("take").filter(({ gems }) => includesTokens(gems, tokens));
  }

  /**
   * The moves that take exactly these tokens. They differ in what is returned.
   * @param {string[]} tokens
   */
  #takesOf(tokens) {
    return this.#takesWith(tokens).filter(({ gems }) => total(gems) === tokens.length);
  }

  /**
   * At a real table, someone may take fewer gems than the rulebook asks for.
   * @param {string[]} tokens
   */
  async #offerFewerGems(tokens) {
    const { game, text, board } = this.view;
    const { games } = await ask("setup");
    const [{ title, words }] = games
      .filter(({ name }) => name === game)
      .flatMap(({ offered }) => offered.filter(({ name }) => name === FEWER_GEMS_RULE));
    const rules = spellList([FEWER_GEMS_RULE, ...board.rules]);
    const allow = async () => {
      const next = await this.widget.changeRules(notationOf(game, { ...fieldsOf(text), rules }));
      const takes = next instanceof Chooser ? next.#takesOf(tokens) : [];
      if (next instanceof Chooser && takes.length) await next.#narrow(takes);
    };
    const consequence = `The rulebook asks for more gems. This house rule would hold from now on. ${words}`;
    confirmed(`Allow “${title}”?`, consequence, "Yes, allow it", allow);
  }

  /**
   * Where the house rule `cap` is the obstacle, its description is shown. The library's error
   * would quote its name, or ask for more gems.
   * @param {string[]} tokens
   */
  #whyNotTake(tokens) {
    const { bank, token_limit: tokenLimit, take_limit: takeLimit } = this.view.board;
    const cap = this.view.options.find(({ name }) => name === "cap");
    const nearLimit = total(this.#mover.tokens) + takeLimit > tokenLimit;
    const inBank = tokens.every((colour) => colour !== "gold" && bank[colour]);
    if (cap && nearLimit && inBank) return cap.words;
    return this.widget.refusal(`take ${tokens.map((colour) => LETTERS[colour]).join("")}`);
  }

  /**
   * @param {string} spot
   * @param {string} name a card's, or a deck's such as "L2"
   */
  #pickCard(spot, name) {
    const { market, players } = this.view.board;
    const reserved = players.flatMap((player) => player.reserved).map((held) => held.card);
    const card = [...market.flat(), ...reserved].find((each) => each?.name === name);
    const here = this.moves.filter((move) => actionSpots(move)[0] === spot);
    const buys = here.filter(({ action }) => action === "buy");
    const reserves = here.filter(({ action }) => action === "reserve");
    const secondary = buys.length > 0 ? button : primary;
    const answers = [
      buys.length > 0 && primary("Buy", () => this.#narrow(buys)),
      reserves.length > 0 && secondary("Reserve", () => this.#narrow(reserves)),
      this.#cancelButton(),
    ];
    const subject = card ? cardInline(card) : h("b", `The top card of deck ${name[1]}`);
    this.ask([subject, this.#obstacles(name).map(hint)], answers, { chosen: [spot], focus: true });
  }

  /**
   * Why the mover cannot buy or reserve a card.
   * @param {string} name
   */
  #obstacles(name) {
    const { players, shortfalls, hand_limit: handLimit } = this.view.board;
    const holder = players.find(({ reserved }) => reserved.some(({ card }) => card?.name === name));
    if (holder && holder !== this.#mover) return ["Only the player who reserved it can buy it."];
    const handFull = !holder && this.#mover.reserved.length === handLimit;
    return [
      shortfalls[name] > 0 && `${plural(shortfalls[name], "token")} short.`,
      handFull && `${handLimit} cards are reserved already.`,
    ].filter(Boolean);
  }

  /**
   * A card that was reserved from a deck is seen only as it is bought.
   * @param {string} spot
   * @param {number} level
   */
  #askUnseen(spot, level) {
    const buys = this.view.unseen.map(toChoice).filter((move) => move.level === level);
    const possible = buys.length > 0;
    const question = possible
      ? [h("b", "Which card is bought?"), hint("These can be afforded.")]
      : `No level ${level} card that this could be is affordable yet.`;
    const finder = possible && finderOf(buys, (moves) => this.#narrow(moves));
    this.ask(question, [finder, this.#cancelButton()], { chosen: [spot], wide: possible });
  }

  /** @param {string} name */
  #showNoble(name) {
    const { nobles, missing_bonuses: missingBonuses } = this.view.board;
    const missing = missingBonuses[nobles.findIndex((noble) => noble.name === name)];
    const text = total(missing)
      ? ["Cards still needed for this noble: ", amounts(missing)]
      : "This noble is ready to visit.";
    this.ask(text, [this.#cancelButton()], { chosen: [`noble:${name}`] });
  }

  /**
   * Asks about the first part in which the moves differ, or plays the only one.
   * @param {Move[]} moves which share an action
   * @returns {unknown}
   */
  #narrow(moves) {
    /** @param {keyof Move} part */
    const differ = (part) => groupMoves(moves, (move) => move[part]).length > 1;
    this.#onClick = ignoreClick;
    if (differ("payment")) return this.#askPayment(moves);
    const drawsNext = moves[0].beforeDraw && this.widget.showsDraws && !this.#drawn;
    if (drawsNext) return this.widget.play(moves[0].move);
    if (differ("returned")) return this.#askReturn(moves, []);
    if (differ("noble")) return this.#askNoble(moves);
    // The space stays even for an empty draw. The text then matches no listed move, which stops
    // the widget from asking for the draw again.
    const draw = this.#drawText === null ? "" : ` ${this.#drawText}`;
    return this.widget.play(moves[0].move + draw);
  }

  /**
   * @param {Splendor.Gems} gems
   * @param {Move[]} moves those that remain with this answer
   * @param {string} answer
   */
  #gemsButton(gems, moves, answer) {
    return button(amounts(gems), () => this.#narrow(moves), { "data-answer": answer });
  }

  /** @param {Move[]} moves */
  #askPayment(moves) {
    const groups = groupMoves(moves, ({ payment }) => payment);
    groups.sort(([a], [b]) => a.payment.gold - b.payment.gold);
    const answers = groups.map((group, index) => {
      const { payment } = group[0];
      return this.#gemsButton(payment, group, `pay ${index ? spellGems(payment) : "least"}`);
    });
    answers[0].classList.add("usual");
    const options = { chosen: actionSpots(moves[0]), focus: true, wide: groups.length > 4 };
    this.ask(h("b", "How will you pay?"), [answers, this.#cancelButton()], options);
  }

  /**
   * Asks for one token at a time, since three can go back in dozens of ways.
   * @param {Move[]} moves
   * @param {string[]} returned the tokens chosen so far
   * @returns {unknown}
   */
  #askReturn(moves, returned) {
    const left = total(moves[0].returned) - returned.length;
    if (left === 0) return this.#narrow(moves);
    const answers = TOKEN_COLOURS.map((colour) => {
      const tokens = [...returned, colour];
      const fitting = moves.filter((move) => includesTokens(move.returned, tokens));
      const choose = () => this.#askReturn(fitting, tokens);
      const attributes = { "data-answer": `return ${LETTERS[colour]}` };
      return fitting.length > 0 && button([gemIcon(colour), colour], choose, attributes);
    });
    const question = [
      h("b", `Too many tokens. Return ${left}${returned.length ? " more" : ""}:`),
      returned.length > 0 && [" so far ", tokenRow(returned)],
    ];
    const options = { chosen: actionSpots(moves[0]), focus: true };
    return this.ask(question, [answers, this.#cancelButton()], options);
  }

  /** @param {Move[]} moves */
  #askNoble(moves) {
    const nobles = moves.flatMap(({ noble }) => noble ?? []);
    const answers = nobles.map(({ name, needs }, index) =>
      this.#gemsButton(needs, [moves[index]], `noble ${name}`),
    );
    this.#onClick = (kind, name) =>
      kind === "noble" && answers[nobles.findIndex((noble) => noble.name === name)]?.click();
    const options = { chosen: nobles.map(({ name }) => `noble:${name}`), focus: true };
    this.ask(h("b", "Which noble visits?"), [answers, this.#cancelButton()], options);
  }

  #askDraw() {
    this.#onClick = ignoreClick;
    const finder = finderOf(this.moves, ([{ move }]) => this.widget.play(move));
    this.ask(this.lead, [finder, this.runOut()], { wide: true });
  }
}

/**
 * A finder of the cards that some buys or draws name.
 * @param {Move[]} moves
 * @param {(moves: Move[]) => unknown} onPick gets the moves that name the picked card
 */
function finderOf(moves, onPick) {
  const cards = groupMoves(moves, ({ card }) => card?.name).flatMap(([{ card }]) => card ?? []);
  return cardFinder(cards, ({ name }) => onPick(moves.filter(({ card }) => card?.name === name)));
}
