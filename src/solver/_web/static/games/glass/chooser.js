// Turns clicks on contracts, nobles and dice into one of the server's legal moves.

import { BaseChooser, hint } from "../../board/chooser.js";
import { button } from "../../controls.js";
import { h } from "../../dom.js";
import { plural } from "../../words.js";
import { cardFinder, finderTask, inlineCard } from "./cards.js";
import { diceRow, experienceRow, kindLabel, materialIcon, materialsRow } from "./kinds.js";
import { spots } from "./moves.js";

const PRIMARY = { class: "primary" };

/**
 * @param {string[]} names
 * @param {string} name
 */
const countOf = (names, name) => names.filter((other) => other === name).length;

/** @param {Glass.Amounts} amounts */
const hasAny = (amounts) => Object.values(amounts).some(Boolean);

/** @extends {BaseChooser<Glass.Board, Glass.Parts>} */
export class Chooser extends BaseChooser {
  /**
   * The slot of the worker that was picked to be moved.
   * @type {number | null}
   */
  #fromSlot = null;

  get #board() {
    return this.view.board;
  }

  get #mover() {
    return this.#board.players[this.#board.mover - 1];
  }

  reset() {
    this.#fromSlot = null;
    if (this.#board.phase === "rolling") this.#askRoll([]);
    else if (this.#board.phase === "drawing") this.#askDraw();
    else this.#askMove();
  }

  /** @param {string} problem what was wrong with the last click */
  #askMove(problem = "") {
    const { task, answers, open } = this.#question();
    const question = [this.lead, hint(task), problem && h("span.problem", " ", problem)];
    this.ask(question, answers, { open });
  }

  /**
   * What the mover is to do, buttons for the moves that have no spot, and the spots to pick from.
   * @returns {{ task: Content, answers?: Content, open?: string[] }}
   */
  #question() {
    const board = this.#board;
    if (board.phase === "choosing") {
      const answers = [this.#buttons("take", null, PRIMARY), this.#buttons("reroll")];
      return { task: "Take the dice, or give one up?", answers };
    }
    if (board.phase === "paying") {
      const held = materialsRow(board, this.#mover.materials);
      const answers = this.moves.map((move) => {
        const [name] = Object.keys(move.payment).filter((key) => move.payment[key]);
        return this.answer(move, kindLabel(board, name, materialIcon));
      });
      return { task: [`Pay ${board.owes} more for the bribe, from `, held], answers };
    }
    if (board.phase === "acting") {
      const open = [...this.movesFor("complete"), ...this.movesFor("befriend")].flatMap(spots);
      let task = "There is nothing to do but pass.";
      if (open.length) task = "Pick a ticked card, or a noble to bribe.";
      else if (this.movesFor("bribe").length) task = "You can only bribe a noble.";
      return { task, answers: this.#buttons("pass", "Pass"), open };
    }
    if (this.movesFor("bid").length) {
      const task = `Pick a contract for a worker (${this.#mover.free_workers} free).`;
      return { task, answers: [], open: this.moves.flatMap(spots) };
    }
    const open = this.movesFor("move").map(({ from_slot }) => `contract:${from_slot}`);
    const task = open.length ? "Pick a worker to move, or leave them." : "No worker can move.";
    return { task, answers: this.#buttons("stay", "Leave them", PRIMARY), open };
  }

  /**
   * @param {Glass.Parts["action"]} action
   * @param {Content} [label]
   * @param {Attributes} [attributes]
   */
  #buttons(action, label, attributes) {
    return this.movesFor(action).map((move) => this.answer(move, label, attributes));
  }

  /**
   * @param {Glass.Parts["action"]} action
   * @param {number} slot
   */
  #moveAt(action, slot) {
    return this.movesFor(action).find((move) => move.slot === slot);
  }

  /** @param {string} spot */
  click(spot) {
    if (this.view.chances.length) return;
    const [kind, number] = spot.split(":");
    const slot = Number(number);
    const [take] = this.movesFor("take");
    if (kind === "dice") return take && this.widget.play(take.move);
    if (kind === "noble") return this.#pickNoble(slot);
    return this.#board.phase === "bidding" ? this.#pickForWorker(slot) : this.#pickContract(slot);
  }

  /**
   * Places a worker, or picks either end of a worker's move.
   * @param {number} slot
   */
  #pickForWorker(slot) {
    const move = this.moves.find((each) => each.slot === slot && each.from_slot === this.#fromSlot);
    if (move) return this.widget.play(move.move);
    if (slot === this.#fromSlot) return this.reset();
    const movesFromHere = this.movesFor("move").filter(({ from_slot }) => from_slot === slot);
    this.#fromSlot = movesFromHere.length ? slot : null;
    if (!movesFromHere.length) return this.#askMove(this.#whyNoWorker(slot));
    const open = movesFromHere.map((each) => `contract:${each.slot}`);
    const chosen = [`contract:${slot}`];
    this.ask(h("b", "Move this worker to which contract?"), [this.cancel()], { chosen, open });
  }

  /** @param {number} slot */
  #whyNoWorker(slot) {
    const { bids, free_workers } = this.#mover;
    if (!bids.includes(slot)) return "You have no worker there to move.";
    if (this.#board.contested.includes(slot) && !free_workers) {
      return "That worker is locked there until the contract is completed.";
    }
    return "You have a worker there already.";
  }

  /** @param {number} slot */
  #pickContract(slot) {
    const board = this.#board;
    const [contract, lacking] = [board.contracts[slot - 1], board.lacking_materials[slot - 1]];
    if (!contract || !lacking) return;
    const complete = this.#moveAt("complete", slot);
    const notes = [
      !this.#mover.bids.includes(slot) && "You have no worker there.",
      hasAny(lacking) && ["You lack ", materialsRow(board, lacking)],
    ];
    const answer = complete && this.answer(complete, "Complete", PRIMARY);
    this.#askAboutCard(`contract:${slot}`, contract, notes, answer);
  }

  /** @param {number} slot */
  #pickNoble(slot) {
    const board = this.#board;
    const [noble, lacking] = [board.nobles[slot - 1], board.lacking_experience[slot - 1]];
    if (!noble || !lacking) return;
    const [befriend, bribe] = [this.#moveAt("befriend", slot), this.#moveAt("bribe", slot)];
    const price = plural(noble.bribe, "material");
    const notes = [
      !bribe && `A bribe costs ${price}.`,
      hasAny(lacking) && ["You lack ", experienceRow(board, lacking)],
    ];
    this.#fromSlot = null;
    this.#askAboutCard(`noble:${slot}`, noble, notes, [
      befriend && this.answer(befriend, "Befriend", PRIMARY),
      bribe && this.answer(bribe, `Bribe for ${price}`),
    ]);
  }

  /**
   * @param {string} spot
   * @param {Glass.Contract | Glass.Noble} card
   * @param {Content[]} notes why a move with the card is not possible
   * @param {Content} answers
   */
  #askAboutCard(spot, card, notes, answers) {
    const tooEarly = this.#board.phase !== "acting" && "Your action comes after the dice.";
    const hints = [tooEarly, ...notes].filter(Boolean).map(hint);
    const question = [inlineCard(this.#board, card), hints];
    this.ask(question, [answers, this.cancel()], { chosen: [spot], focus: true });
  }

  /**
   * At a real table, asks what was rolled, one die at a time.
   * @param {string[]} dice those entered so far
   * @returns {unknown}
   */
  #askRoll(dice) {
    const board = this.#board;
    const rollsWith = (/** @type {string[]} */ names) =>
      this.moves.filter((roll) =>
        names.every((name) => countOf(names, name) <= countOf(roll.dice, name)),
      );
    if (dice.length === board.dice_in_hand) return this.widget.play(rollsWith(dice)[0].move);
    const buttons = board.materials
      .filter(({ name }) => rollsWith([...dice, name]).length)
      .map(({ name }) =>
        button(kindLabel(board, name, materialIcon), () => this.#askRoll([...dice, name]), {
          "data-key": name,
        }),
      );
    const task =
      board.dice_in_hand > 1 ? `Tap each of the ${board.dice_in_hand} dice.` : "Tap the die.";
    const question = [this.lead, hint(task), dice.length > 0 && [" So far ", diceRow(board, dice)]];
    return this.ask(question, [buttons, dice.length > 0 && this.cancel()], { wide: true });
  }

  /** At a real table, asks which card was dealt. */
  #askDraw() {
    const board = this.#board;
    const { onNewCard } = this.widget;
    const deck = this.moves[0].row ?? "contracts";
    const draws = this.moves.flatMap(({ noble, contract, move }) => {
      const card = noble ?? contract;
      return card ? { ...card, move } : [];
    });
    const finder = cardFinder(board, deck === "nobles", draws, (draw) =>
      this.answer(draw, inlineCard(board, draw)),
    );
    const newCard =
      this.view.custom_set && onNewCard && button("A new card…", () => onNewCard(deck));
    const question = [this.lead, hint(finderTask(deck === "nobles"))];
    this.ask(question, [finder, newCard, this.runOut()], { wide: true });
  }
}
