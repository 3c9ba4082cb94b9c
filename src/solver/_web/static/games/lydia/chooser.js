// Turns clicks on gates, merchants and cards into one of the server's legal moves.

import { BaseChooser, hint } from "../../board/chooser.js";
import { clause } from "../../board/pieces.js";
import { button } from "../../controls.js";
import { h, times } from "../../dom.js";
import { percent, plural } from "../../words.js";
import { any, gate, good, goods, merchant } from "./art.js";
import { cardInline } from "./cards.js";
import { spots } from "./moves.js";
import { purse } from "./table.js";

const PRIMARY = { class: "primary" };

export class Chooser extends BaseChooser {
  reset() {
    const [task, answers] = this.#task();
    const onBoard = ["place", "king", "bonus", "shop", "take"].includes(this.scene.phase);
    const open = onBoard ? this.moves.flatMap(spots) : [];
    this.ask([this.lead, hint(task)], answers, { open });
  }

  get #mover() {
    return this.scene.seats[this.scene.turn - 1];
  }

  /** What the mover is to do, and the answers that have no place on the board. */
  #task() {
    const { phase, drawn, at, bonuses, fountain, turn } = this.scene;
    const all = (label) => this.moves.map((move) => this.answer(move, label?.(move)));
    switch (phase) {
      case "draw":
        return [
          `${this.widget.names[turn - 1]} draws from the bag.`,
          all((move) => [merchant(move.merchant), h("small", percent(move.chance))]),
        ];
      case "swap":
        return ["Play the one drawn, or the one in the courtyard?", all()];
      case "place":
        return [["Place ", merchant(drawn), " at a gate to earn, or at the fountain to shop."], []];
      case "tribute":
        return [["The king offers one more ", good(at), ` ${at}.`], all()];
      case "king":
        return ["Pick the king's next gate.", []];
      case "bonus":
        return [
          `${bonuses > 1 ? `${bonuses} bonuses` : "A bonus"}: climb the track, or pick a card to develop free.`,
          this.movesFor("influence").map((move) => this.answer(move)),
        ];
      case "convert":
        return [
          ["A Lydian is here. How many ", good(at), ` ${at} become coins?`],
          all(({ income }) => (income.coin ? goods(income) : "None")),
        ];
      case "shop":
        return [
          [
            this.moves.length > 1 ? "Pick a card to buy or develop." : "There is nothing to buy.",
            clause(" You have", purse(this.#mover.goods)),
          ],
          this.movesFor("stop").map((move) => this.answer(move, "Done", PRIMARY)),
        ];
      default:
        return fountain.length
          ? ["Take a merchant from the fountain.", all((move) => merchant(move.merchant))]
          : ["The fountain is empty, so take a merchant from a gate.", []];
    }
  }

  click(spot) {
    const [kind, name] = spot.split(":");
    const moves = this.moves.filter((move) => spots(move).includes(spot));
    if (kind === "card") return this.#pickCard(name, moves);
    // These name the gate that is being resolved, but are not chosen by it.
    if (!moves.length || ["tribute", "convert"].includes(this.scene.phase)) return this.reset();
    if (moves.length === 1) return this.widget.play(moves[0].move);
    const copying = moves[0].action === "place";
    const label = ({ copies, merchant: who, income }) =>
      copying ? [merchant(copies), any(income) && clause("for", goods(income))] : merchant(who);
    this.ask(
      h("b", copying ? "Whom does the craftsman copy at " : "Take whom from ", gate(name), "?"),
      [moves.map((move) => this.answer(move, label(move))), this.cancel()],
      { chosen: [spot], focus: true },
    );
  }

  #pickCard(name, moves) {
    const { sides, seats } = this.scene;
    const card = [...sides, ...seats.map(({ cards }) => cards)]
      .flat()
      .find((one) => one.name === name);
    if (moves.length) {
      const [least] = moves.toSorted((a, b) => a.payment.coin - b.payment.coin);
      return this.#askPayment(card, moves, least, true);
    }
    const about = [cardInline(card, this.scene), " ", card.words, ".", hint(this.#obstacle(card))];
    this.ask(about, [this.cancel()], { chosen: [`card:${name}`], focus: true });
  }

  /** Why the server lists no move for a card. */
  #obstacle(card) {
    const { phase, sides, bought } = this.scene;
    const { cards, limit } = this.#mover;
    const side = sides.findIndex((all) => all.includes(card)) + 1;
    if (!side && !cards.includes(card)) return "It is another player's.";
    if (card.developed) return "It is developed already.";
    if (side && limit && cards.length >= limit) {
      return `Your influence allows only ${plural(limit, "card")}.`;
    }
    if (side && bought && side !== bought) return `This turn you buy only from side ${bought}.`;
    if (card.shortfall) return `You are ${card.shortfall} short.`;
    return phase === "shop" ? "" : "Cards are paid for at the fountain.";
  }

  /** The cost is a row of goods. Tapping one pays a coin in its place, or takes the coin back. */
  #askPayment(card, moves, move, focus) {
    const { payment, action } = move;
    const piece = (name, at) => {
      const byCoin = at >= payment[name];
      const change = byCoin ? 1 : -1;
      const wanted = { ...payment, [name]: payment[name] + change, coin: payment.coin - change };
      const other = moves.find((way) =>
        Object.keys(wanted).every((key) => way.payment[key] === wanted[key]),
      );
      return button(
        good(byCoin ? "coin" : name),
        () => this.#askPayment(card, moves, other, false),
        {
          class: `pay ${name}`,
          disabled: !other,
          "aria-label": `Pay a coin in place of ${name}`,
          "aria-pressed": String(byCoin),
          "data-key": `pay ${name} ${at}`,
        },
      );
    };
    const resources = Object.entries(card.cost).filter(([name]) => name !== "coin");
    const split =
      moves.length > 1 && resources.map(([name, count]) => times(count, (at) => piece(name, at)));
    const verb = action === "buy" ? "Buy" : "Develop";
    const label = any(payment) ? [`${verb} for `, goods(payment)] : `${verb} free`;
    const note = [
      action === "develop" && "Developing doubles it.",
      split && "Tap a resource to pay a coin for it.",
    ];
    this.ask(
      [cardInline(card, this.scene), note.filter(Boolean).map(hint)],
      [this.answer(move, label, PRIMARY), split && h("span.payment", split), this.cancel()],
      { chosen: [`card:${card.name}`], focus },
    );
  }
}
