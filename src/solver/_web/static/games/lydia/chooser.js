// Turns clicks on gates, merchants and cards into one of the server's legal moves.

import { BaseChooser, hint } from "../../board/chooser.js";
import { clause } from "../../board/pieces.js";
import { button } from "../../controls.js";
import { h, times } from "../../dom.js";
import { percent, plural } from "../../words.js";
import { allGoods, gate, good, goods, hasGoods, merchant } from "./art.js";
import { cardInline, ownedCards } from "./cards.js";
import { spots } from "./moves.js";

/** @typedef {Choice<Lydia.Parts>} Move */

const PRIMARY = { class: "primary" };
const PHASES_CHOSEN_ON_TABLE = ["place", "king", "bonus", "shop", "take"];
const PHASES_THAT_NEED_GOODS = ["swap", "place", "tribute", "convert", "shop"];

/** @extends {BaseChooser<Lydia.Board, Lydia.Parts>} */
export class Chooser extends BaseChooser {
  reset() {
    const [question, answers] = this.#firstQuestion();
    const onTable = PHASES_CHOSEN_ON_TABLE.includes(this.view.board.phase);
    const showsGoods = PHASES_THAT_NEED_GOODS.includes(this.view.board.phase);
    // On a phone the player's own panel is a screen away from the gates and the market.
    const held = h("span.mover-goods", h("span.faint", "You have"), allGoods(this.#mover.goods));
    this.ask([this.lead, hint(question), showsGoods && held], answers, {
      open: onTable ? this.moves.flatMap(spots) : [],
    });
  }

  get #mover() {
    const { players, mover } = this.view.board;
    return players[mover - 1];
  }

  /**
   * What the mover is to do, and buttons for the answers that have no spot on the table.
   * @returns {[Content, Content]}
   */
  #firstQuestion() {
    const { phase, drawn, gate: colour, bonuses, fountain, mover } = this.view.board;
    const resource = colour && [good(colour), ` ${colour}`];
    /** @param {(move: Move) => Content} [label] */
    const buttons = (label) => this.moves.map((move) => this.answer(move, label?.(move)));
    switch (phase) {
      case "draw":
        return [
          `${this.widget.names[mover - 1]} draws from the bag.`,
          buttons((move) => [merchant(move.merchant), h("small", percent(move.chance ?? 0))]),
        ];
      case "swap":
        return ["Play the one drawn, or the one in the courtyard?", buttons()];
      case "place":
        return [["Place ", merchant(drawn), " at a gate to earn, or at the fountain to shop."], []];
      case "tribute":
        return [["The king offers one more ", resource, "."], buttons()];
      case "king":
        return ["Pick the king's next gate.", []];
      case "bonus":
        return [
          `${bonuses > 1 ? `${bonuses} bonuses` : "A bonus"}: climb the track, or pick a card to develop free.`,
          this.movesFor("influence").map((move) => this.answer(move)),
        ];
      case "convert":
        return [
          ["A Lydian is here. How many ", resource, " become coins?"],
          buttons(({ income }) => (income.coin ? goods(income) : "None")),
        ];
      case "shop":
        return [
          this.moves.length > 1 ? "Pick a card to buy or develop." : "There is nothing to buy.",
          this.movesFor("stop").map((move) => this.answer(move, "Done", PRIMARY)),
        ];
      default:
        return fountain.length
          ? ["Take a merchant from the fountain.", buttons((move) => merchant(move.merchant))]
          : ["The fountain is empty, so take a merchant from a gate.", []];
    }
  }

  /** @param {string} spot */
  click(spot) {
    const [kind, name] = spot.split(":");
    const moves = this.moves.filter((move) => spots(move).includes(spot));
    if (kind === "card") return this.#pickCard(name, moves);
    // In other phases a move may touch the gate being resolved, but a click there does not choose it.
    if (!moves.length || !PHASES_CHOSEN_ON_TABLE.includes(this.view.board.phase))
      return this.reset();
    if (moves.length === 1) return this.widget.play(moves[0].move);
    const copying = moves[0].action === "place";
    const answers = moves.map((move) => {
      const earnings = hasGoods(move.income) && clause("for", goods(move.income));
      return this.answer(move, [merchant(copying ? move.copies : move.merchant), earnings]);
    });
    return this.ask(
      h("b", copying ? "Whom does the craftsman copy at " : "Take whom from ", gate(name), "?"),
      [answers, this.cancel()],
      { chosen: [spot], focus: true },
    );
  }

  /**
   * @param {string} name
   * @param {Move[]} moves those that buy or develop the card
   */
  #pickCard(name, moves) {
    const { board } = this.view;
    const cards = [...board.market, ...board.players.map(ownedCards)].flat();
    const card = cards.find((candidate) => candidate.name === name);
    if (!card) return this.reset();
    const fewestCoins = moves.find((move) => move.extra_coins === 0);
    if (fewestCoins) return this.#askPayment(card, moves, fewestCoins, true);
    const about = [cardInline(card, board), " ", card.words, ".", hint(this.#whyNoMove(name))];
    return this.ask(about, [this.cancel()], { chosen: [`card:${name}`], focus: true });
  }

  /** @param {string} name of a card that the mover can neither buy nor develop now */
  #whyNoMove(name) {
    const { obstacles, shortfalls, phase, side } = this.view.board;
    switch (obstacles[name]) {
      case "rival":
        return "It is another player's.";
      case "developed":
        return "It is developed already.";
      case "limit":
        return `Your influence allows only ${plural(this.#mover.cards.length, "card")}.`;
      case "side":
        return `This turn you buy only from side ${side}.`;
    }
    if (shortfalls[name]) return `You are ${shortfalls[name]} short.`;
    return phase === "shop" ? "" : "Cards are paid for at the fountain.";
  }

  /**
   * Shows the cost as a row of resources. Tapping one pays a coin in its place, or undoes that.
   * @param {Lydia.Card} card
   * @param {Move[]} moves one for each way to pay
   * @param {Move} selected
   * @param {boolean} focus
   */
  #askPayment(card, moves, selected, focus) {
    const { payment, action } = selected;
    /**
     * @param {string} colour
     * @param {number} index among the cost's resources of that colour
     */
    const toggle = (colour, index) => {
      const byCoin = index >= payment[colour];
      const change = byCoin ? 1 : -1;
      const toggled = {
        ...payment,
        [colour]: payment[colour] + change,
        coin: payment.coin - change,
      };
      const next = moves.find((move) =>
        Object.entries(toggled).every(([name, count]) => move.payment[name] === count),
      );
      return button(
        good(byCoin ? "coin" : colour),
        () => next && this.#askPayment(card, moves, next, false),
        {
          class: `pay ${colour}`,
          disabled: !next,
          "aria-label": `Pay a coin in place of ${colour}`,
          "aria-pressed": String(byCoin),
          "data-key": `pay ${colour} ${index}`,
        },
      );
    };
    const resources = Object.entries(card.cost).filter(([name]) => name !== "coin");
    const toggles =
      moves.length > 1 &&
      resources.map(([colour, count]) => times(count, (index) => toggle(colour, index)));
    const verb = action === "buy" ? "Buy" : "Develop";
    const label = hasGoods(payment) ? [`${verb} for `, goods(payment)] : `${verb} free`;
    this.ask(
      [
        cardInline(card, this.view.board),
        action === "develop" && hint("Developing doubles it."),
        toggles && hint("Tap a resource to pay a coin for it."),
      ],
      [this.answer(selected, label, PRIMARY), toggles && h("span.payment", toggles), this.cancel()],
      { chosen: [`card:${card.name}`], focus },
    );
  }
}
