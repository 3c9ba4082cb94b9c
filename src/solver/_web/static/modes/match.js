// A game against bots. The server keeps it, and sends the whole of the user's view each time.

import { address, go } from "../address.js";
import {
  ask,
  change,
  isCancelled,
  NoAnswer,
  Refusal,
  stopThinking,
  think,
  whenReconnected,
} from "../api.js";
import { BoardWidget } from "../board/board.js";
import { showRules } from "../board/rules.js";
import { sketch } from "../board/sketch.js";
import { markCurrentRow, steppers } from "../coach/line.js";
import {
  attempt,
  button,
  buttonIf,
  confirmed,
  link,
  primary,
  refreshOnReturn,
  stepWithKeys,
} from "../controls.js";
import { h, refill } from "../dom.js";
import { download } from "../files.js";
import { Advice } from "../panels/advice.js";
import { ResultPanel, resultSentence } from "../panels/result.js";
import { moveRow } from "../study/moves.js";
import { openInStudy } from "./study.js";

// How long a bot's move is highlighted: the first of its turn, and any that follow.
const FIRST_MOVE_MILLISECONDS = 900;
const LATER_MOVE_MILLISECONDS = 450;

export class Match {
  #board = new BoardWidget();
  #hint = new Advice(this.#board, "Hint", [], { forBeginner: true });
  #actions = h("div.row.small.steps");
  #result = new ResultPanel();
  #log = h("ol.log.tree", { "aria-label": "Moves so far" });
  /** @type {HTMLElement[]} */
  #rows = []; // the log's buttons, oldest first
  /** @type {number | null} */
  #past = null; // while the board shows an earlier position, the number of moves before it
  /** @type {Content[]} */
  #botPrompt = []; // what the prompt says during a bot's turn
  #state;
  #version = 0; // counts changes, so that a late answer about an earlier state is dropped
  #changing = false;

  /**
   * @param {string} name of the saved game
   * @param {Server.GameState} state
   * @param {Server.Setup} setup
   * @param {AbortSignal} signal
   */
  constructor(name, state, setup, signal) {
    this.name = name;
    this.signal = signal;
    this.#state = state;
    const game = setup.games.find((each) => each.name === state.view.game);
    const opponent = state.players.find((_, index) => index + 1 !== state.you);
    const head = h(
      "div.row.spread",
      h("div", h("h2", game?.title), h("small", opponent ? `Against ${opponent}` : "Solo")),
      h(
        "div.row.small",
        button("Rules", () => showRules(this.#state.view)),
        link("New game", "#play"),
      ),
    );
    const side = h(
      "div.stack.column",
      h("section.panel", head, this.#actions),
      this.#result.element,
      this.#hint.element,
      h("section.panel.moves", h("h2", "Moves"), this.#log),
    );
    this.element = h("div.split.columned", this.#board.element, side);
    stepWithKeys(this.element, (steps) => this.#goTo(this.#shownMoves + steps), signal);
    refreshOnReturn(this.element, () => this.#refresh());
    this.#show(state);
  }

  get #shownMoves() {
    return this.#past ?? this.#state.log.length;
  }

  /** @param {Server.GameState} state */
  #show(state) {
    const { view, you, result, log } = state;
    const hadFocus = this.element.contains(document.activeElement);
    const hasJustEnded = result && !this.#state.result;
    this.#state = state;
    this.#version++;
    this.#rows = log.map((entry, index) => logRow(entry, index + 1, view, (to) => this.#goTo(to)));
    refill(this.#log, this.#rows.map((row) => h("li", row)).reverse());
    const rematch = async () => go("play", await change("rematch", { name: this.name }));
    const review = log.length > 0 ? this.name : null;
    this.#result.show(state, { rematch: you ? rematch : null, review });
    this.#hint.element.hidden = Boolean(result);
    if (this.#past === null) this.#showPresent();
    else this.#showControls();
    if (!result && view.turn !== you) this.#letBotMove();
    if (hasJustEnded) this.#result.scrollIntoView();
    const focused = document.activeElement;
    const keptFocus = this.element.contains(focused) && focused?.checkVisibility();
    if (hadFocus && !keptFocus) this.#board.focusPrompt();
  }

  #showPresent() {
    const board = this.#board;
    const { view, names, you, result, winners, log } = this.#state;
    this.#past = null;
    // After a resignation or at the round limit, the position still has a player to move.
    board.show(result ? { ...view, turn: null, winners } : view, names, { sheet: false });
    this.#hint.hide();
    this.#hint.element.classList.toggle("after-draw", Boolean(view.drawn));
    this.#showControls();
    if (result) {
      board.say(h("b", resultSentence(this.#state)));
    } else if (view.turn === you) {
      const last = log.at(-1);
      const lastMove = last?.seat && last.seat !== you && h("span.told", this.#describe(last));
      const yourMove = h("b", view.last_round ? "Your move, in the last round." : "Your move.");
      board.offer([lastMove, yourMove], (move) => this.#play(move), { dealt: true });
    } else {
      this.#sayForBot(...this.#botPrompt);
    }
  }

  /**
   * Shows the position after some moves of the log. The game goes on meanwhile.
   * @param {number} wanted how many, which may be out of range
   */
  async #goTo(wanted) {
    const { view, names, log } = this.#state;
    const moves = Math.max(0, Math.min(wanted, log.length));
    if (moves === this.#shownMoves || this.#changing) return;
    if (moves === log.length) return this.#showPresent();
    this.#past = moves;
    const last = log[moves - 1];
    this.#board.say(
      last ? [h("b", `After move ${moves}. `), this.#describe(last)] : h("b", "The start."),
      primary("Back to the game", () => this.#showPresent()),
      steppers(moves, log.length, (to) => this.#goTo(to)),
    );
    this.#hint.hide("An earlier position");
    this.#showControls();
    try {
      const request = { name: this.name, position: view.text, moves };
      const past = await ask("past_position", request, { signal: this.signal });
      if (this.#past !== moves) return;
      this.#board.show(past, names);
    } catch (error) {
      this.#showPresent();
      if (!(error instanceof Refusal && (await this.#refresh()))) throw error;
    }
    // On a phone the log is below the board.
    if (this.#board.element.getBoundingClientRect().top < 0) this.#board.element.scrollIntoView();
  }

  /**
   * Fetches the game again, and says whether it had been changed elsewhere.
   * @returns {Promise<boolean>}
   */
  async #refresh() {
    const { view, you, result } = this.#state;
    const version = this.#version;
    if (this.#changing || (!result && view.turn !== you)) return false; // an answer is on its way
    const state = await ask("game", { name: this.name }, { signal: this.signal });
    const isSame = JSON.stringify(state) === JSON.stringify(this.#state);
    if (isSame || version !== this.#version) return false;
    this.#past = null;
    this.#show(state);
    return true;
  }

  /**
   * If the move leaves a choice until after its draw, only its action is made now.
   * @param {string} move
   */
  #play(move) {
    const action = this.#board.choice(move)?.before_draw;
    return action ? this.#change("begin", { move: action }) : this.#change("move", { move });
  }

  /** @param {Server.LogEntry} entry */
  #describe(entry) {
    const { names, view } = this.#state;
    return [entry.seat && `${names[entry.seat - 1]}: `, sketch(entry, view)];
  }

  #showControls() {
    const { view, you, result, can_undo, can_redo } = this.#state;
    markCurrentRow(this.#rows, this.#shownMoves - 1);
    const record = () => ask("record", { name: this.name });
    if (result) {
      return refill(
        this.#actions,
        button("Save the record", async () => download(`${this.name}.txt`, await record())),
        button("Study", async () => openInStudy(await record())),
      );
    }
    const resign = () =>
      confirmed("Resign this game?", "That ends it for good.", "Yes, resign", () =>
        this.#change("resign"),
      );
    const hintAndUndo = () => [
      buttonIf(view.turn === you && this.#past === null, "Hint", () => this.#showHint()),
      buttonIf(can_undo, "Undo", () => this.#change("undo")),
    ];
    this.#hint.setShortcuts(hintAndUndo());
    refill(
      this.#actions,
      hintAndUndo(),
      buttonIf(can_redo, "Redo", () => this.#change("redo")),
      button("Resign", resign),
      link("Study", address("study", view.text)),
    );
  }

  /**
   * After a refusal the game is fetched again, since another tab may have played in it.
   * @param {"begin" | "move" | "undo" | "redo" | "resign" | "game"} route
   * @param {{ move?: string }} [fields]
   * @returns {Promise<void>}
   */
  async #change(route, fields = {}) {
    if (this.#changing) return;
    const request = { name: this.name, position: this.#state.view.text, ...fields };
    const options = { signal: this.signal };
    this.#changing = true;
    this.#version++;
    stopThinking();
    let state = this.#state;
    try {
      state = await change(route, request, options);
    } catch (error) {
      state = await ask("game", request, options).catch(() => this.#state);
      throw error;
    } finally {
      this.#changing = false;
      this.#past = null;
      if (!this.signal.aborted) this.#show(state);
    }
  }

  /** @param {...Content} prompt the message, then any buttons */
  #sayForBot(...prompt) {
    const [message, ...answers] = prompt;
    this.#botPrompt = prompt;
    if (this.#past === null) this.#board.say(message, answers);
  }

  async #letBotMove() {
    const version = this.#version;
    const { view, names, log } = this.#state;
    const isCurrent = () => version === this.#version && !this.signal.aborted;
    const reload = () => this.#change("game");
    /** @param {string} why */
    const stall = (why) => this.#sayForBot(why, primary("Go on", reload));
    if (!view.turn) return stall("The saved game stops before a draw; add it to the file.");
    this.#sayForBot(h("span.thinking", `${names[view.turn - 1]} is thinking`));
    const state = await attempt(() =>
      think("bot", { name: this.name }).catch((error) => {
        if (error instanceof NoAnswer) {
          whenReconnected().then(() => (isCurrent() ? attempt(reload) : undefined));
        }
        throw error;
      }),
    );
    if (!isCurrent()) return;
    if (!state) return stall("The bot could not move.");
    const move = state.log.at(log.length);
    if (move) {
      // On a bot's turn the view lists no moves.
      if (this.#past === null) this.#board.point(move.move, { ...view, moves: [move] });
      this.#sayForBot(this.#describe(move));
      const sameTurn = log.at(-1)?.seat === move.seat;
      const pause = sameTurn ? LATER_MOVE_MILLISECONDS : FIRST_MOVE_MILLISECONDS;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    if (isCurrent()) this.#show(state);
  }

  /**
   * If the game has moved on elsewhere, the board catches up and the hint is for the new position.
   * @returns {Promise<void>}
   */
  async #showHint() {
    const version = this.#version;
    const isCurrent = () => version === this.#version && this.#past === null;
    this.#hint.clear("Thinking", { thinking: true });
    try {
      const report = await think("hint", { name: this.name, position: this.#state.view.text });
      if (!isCurrent()) return;
      this.#hint.show(report);
      this.#board.point(report.moves[0].move);
    } catch (error) {
      if (isCurrent() && !isCancelled(error)) this.#hint.hide();
      if (!(error instanceof Refusal && (await this.#refresh()))) throw error;
      const { view, you, result } = this.#state;
      if (!result && view.turn === you) await this.#showHint();
    }
  }
}

/**
 * @param {Server.LogEntry} entry
 * @param {number} number of the move, from 1
 * @param {Server.View} view
 * @param {(number: number) => unknown} onPick
 */
const logRow = (entry, number, view, onPick) =>
  moveRow({ number, seat: entry.seat, move: entry, draws: entry.drawn }, view, {
    "data-key": `move ${number}`,
    onclick: () => attempt(() => onPick(number)),
  });
