// Turns clicks on contracts, nobles and dice into one of the server's legal moves.

import { BaseChooser, hint } from "../../board/chooser.js";
import { figure } from "../../board/pieces.js";
import { button } from "../../controls.js";
import { h } from "../../dom.js";
import { plural } from "../../words.js";
import { contractInline, nobleInline, spots } from "./moves.js";
import { countOf, diceRow, experience, jewel, material, materials } from "./sorts.js";

const PRIMARY = { class: "primary" };
const FEW_CARDS = 12; // more than these are first narrowed by what they show

const tally = (names, name) => names.filter((each) => each === name).length;

export class Chooser extends BaseChooser {
  #worker = null; // the slot that a worker is about to leave

  get #mover() {
    return this.scene.seats[this.scene.turn - 1];
  }

  reset() {
    this.#worker = null;
    if (this.scene.phase === "rolling") return this.#askRoll([]);
    if (this.scene.phase === "drawing") return this.#askDraw([]);
    this.#begin();
  }

  /** `why` says what was wrong with the last click. */
  #begin(why = "") {
    const [task, answers, open] = this.#task();
    const question = [this.lead, hint(task), why && h("span.problem", " ", why)];
    this.ask(question, answers, { open });
  }

  /**
   * What the mover is to do, the answers that have no place on the board, and the open spots.
   * @returns {[unknown, unknown[], string[]]}
   */
  #task() {
    const { phase, owes } = this.scene;
    const offer = (action, label = null, attributes = {}) =>
      this.movesFor(action).map((move) => this.answer(move, label, attributes));
    if (phase === "choosing") {
      return [
        "Take the dice, or give one up?",
        [offer("take", null, PRIMARY), offer("reroll")],
        [],
      ];
    }
    if (phase === "paying") {
      const piece = ({ payment }) => this.scene.materials.find((sort) => countOf(payment, sort));
      const pay = (move) => this.answer(move, this.#sortLabel(piece(move), material));
      const task = [
        `Pay ${owes} more for the bribe, from `,
        materials(this.scene, this.#mover.materials),
      ];
      return [task, this.moves.map(pay), []];
    }
    if (phase === "acting") {
      const open = [...this.movesFor("complete"), ...this.movesFor("befriend")].flatMap(spots);
      const bribe = this.movesFor("bribe").length > 0 ? "You can only bribe a noble." : "";
      const task = open.length ? "Pick a ticked card, or a noble to bribe." : bribe;
      return [task || "There is nothing to do but pass.", offer("pass", "Pass"), open];
    }
    if (this.movesFor("bid").length) {
      const task = `Pick a contract for a worker (${this.#mover.free_workers} free).`;
      return [task, [], this.moves.flatMap(spots)];
    }
    const open = this.movesFor("move").map(({ from_slot }) => `contract:${from_slot}`);
    const task = open.length ? "Pick a worker to move, or leave them." : "No worker can move.";
    return [task, offer("stay", "Leave them", PRIMARY), open];
  }

  click(spot) {
    if (this.view.chances.length) return;
    const [kind, number] = spot.split(":");
    const [slot, take] = [Number(number), this.movesFor("take")[0]];
    if (kind === "dice") return take && this.widget.play(take.move);
    if (kind === "noble") return this.#pickNoble(slot);
    return this.scene.phase === "bidding" ? this.#pickPlace(slot) : this.#pickContract(slot);
  }

  #pickPlace(slot) {
    const move = this.moves.find((each) => each.slot === slot && each.from_slot === this.#worker);
    if (move) return this.widget.play(move.move);
    if (slot === this.#worker) return this.reset();
    const onward = this.movesFor("move").filter(({ from_slot }) => from_slot === slot);
    this.#worker = onward.length ? slot : null;
    if (!onward.length) return this.#begin(this.#whyNoWorker(slot));
    const open = onward.map((each) => `contract:${each.slot}`);
    const chosen = [`contract:${slot}`];
    this.ask(h("b", "Move this worker to which contract?"), [this.cancel()], { chosen, open });
  }

  #whyNoWorker(slot) {
    const { bids, free_workers: free } = this.#mover;
    if (!bids.includes(slot)) return "You have no worker there to move.";
    const contested = this.scene.contracts[slot - 1].bidders.length > 1;
    if (contested && !free) return "That worker is locked there until the contract is completed.";
    return "You have a worker there already.";
  }

  #pickContract(slot) {
    const { scene } = this;
    const { words, cost, gain } = scene.contracts[slot - 1];
    const move = this.movesFor("complete").find((each) => each.slot === slot);
    const short = lacking(cost, this.#mover.materials);
    const notes = [
      !this.#mover.bids.includes(slot) && "You have no worker there.",
      short && ["You lack ", materials(scene, short)],
    ];
    const subject = contractInline(scene, { words, cost, experience: gain });
    this.#offer(`contract:${slot}`, subject, notes, move && this.answer(move, "Complete", PRIMARY));
  }

  #pickNoble(slot) {
    const { scene } = this;
    const { words, fame, need, bribe: price } = scene.nobles[slot - 1];
    const [friend, bribe] = ["befriend", "bribe"].map((action) =>
      this.movesFor(action).find((each) => each.slot === slot),
    );
    const short = lacking(need, this.#mover.experience);
    const notes = [
      !bribe && `A bribe costs ${plural(price, "material")}.`,
      short && ["You lack ", experience(scene, short)],
    ];
    this.#worker = null;
    this.#offer(`noble:${slot}`, nobleInline(scene, { words, fame, needs: need }), notes, [
      friend && this.answer(friend, "Befriend", PRIMARY),
      bribe && this.answer(bribe, `Bribe for ${plural(price, "material")}`),
    ]);
  }

  #offer(spot, subject, notes, answers) {
    const early = this.scene.phase !== "acting" && "Your action comes after the dice.";
    const question = [subject, [early, ...notes].filter(Boolean).map(hint)];
    this.ask(question, [answers, this.cancel()], { chosen: [spot], focus: true });
  }

  #sortLabel(sort, icon) {
    return figure("span.sort", sort.name, {}, icon(this.scene, sort.letter));
  }

  /** A tap for each die. */
  #askRoll(dice) {
    const { scene } = this;
    const fitting = (names) =>
      this.moves.filter((roll) =>
        names.every((name) => tally(names, name) <= tally(roll.dice, name)),
      );
    if (dice.length === scene.dice_in_hand) return this.widget.play(fitting(dice)[0].move);
    const faces = scene.materials.filter(({ name }) => fitting([...dice, name]).length);
    const face = (sort) =>
      button(this.#sortLabel(sort, material), () => this.#askRoll([...dice, sort.name]), {
        "data-key": sort.name,
      });
    const task =
      scene.dice_in_hand > 1 ? `Tap each of the ${scene.dice_in_hand} dice.` : "Tap the die.";
    const question = [this.lead, hint(task), dice.length > 0 && [" So far ", diceRow(scene, dice)]];
    this.ask(question, [faces.map(face), dice.length > 0 && this.cancel()], { wide: true });
  }

  /** The card is found by the sorts that it asks for. */
  #askDraw(picked) {
    const { scene } = this;
    const nobles = Boolean(this.moves[0].noble);
    const [sorts, icon] = nobles ? [scene.kinds, jewel] : [scene.materials, material];
    const asks = (move) => move.noble?.needs ?? move.contract.cost;
    const fitting = (some) =>
      this.moves.filter((move) => some.every((sort) => countOf(asks(move), sort)));
    const toggle = (sort) => {
      const on = picked.includes(sort);
      const next = on ? picked.filter((other) => other !== sort) : [...picked, sort];
      return button(this.#sortLabel(sort, icon), () => this.#askDraw(next), {
        "data-key": sort.name,
        "aria-pressed": String(on),
        disabled: !fitting(next).length,
      });
    };
    const cards = fitting(picked);
    const face = ({ noble, contract }) =>
      noble ? nobleInline(scene, noble) : contractInline(scene, contract);
    const listed = picked.length > 0 || cards.length <= FEW_CARDS;
    const task = `Tap what the new ${nobles ? "noble asks for" : "contract costs"}, then the card.`;
    this.ask(
      [this.lead, hint(task)],
      [
        h("div.row.sorts", sorts.map(toggle)),
        listed && cards.map((move) => this.answer(move, face(move))),
        this.runOut(),
      ],
      { wide: true },
    );
  }
}

/** What `held` is short of `needed`, or null. */
function lacking(needed, held) {
  const gaps = Object.entries(needed).map(([key, count]) => [key, count - (held[key] ?? 0)]);
  const short = gaps.filter(([, count]) => Number(count) > 0);
  return short.length ? Object.fromEntries(short) : null;
}
