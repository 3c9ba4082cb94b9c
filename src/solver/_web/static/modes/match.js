// A game against bots. The server keeps it, and sends the whole of the user's view each time.

import { address } from "../address.js";
import {
  ask,
  change,
  isCancelled,
  NoAnswer,
  stopThinking,
  think,
  whenReconnected,
} from "../api.js";
import { BoardWidget } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { showRules } from "../board/rules.js";
import { sketch, sketchDraws } from "../board/sketch.js";
import { attempt, button, buttonIf, confirmed, link, primary } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { download } from "../files.js";
import { Advice } from "../panels/advice.js";
import { outcome } from "../words.js";
import { openInStudy } from "./study.js";

// How long a bot's move is highlighted: the first of its turn, and any that follow.
const FIRST_MOVE_MILLISECONDS = 900;
const LATER_MOVE_MILLISECONDS = 450;

export class Match {
  #board = new BoardWidget();
  #hint = new Advice(this.#board, "Hint", [], { forBeginner: true });
  #actions = h("div.row.small.steps");
  #log = h("ol.log", { "aria-label": "Moves so far", tabindex: 0 });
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
      this.#hint.element,
      h("section.panel.moves", h("h2", "Moves"), this.#log),
    );
    this.element = h("div.split.columned", this.#board.element, side);
    this.#show(state);
  }

  /** @param {Server.GameState} state */
  #show(state) {
    const board = this.#board;
    const { view, names, you, result, log } = state;
    const hadFocus = this.element.contains(document.activeElement);
    this.#state = state;
    this.#version++;
    this.#hint.element.hidden = true;
    this.#hint.element.classList.toggle("after-draw", Boolean(view.drawn));
    // After a resignation, the position still has a player to move.
    board.show(result && !view.winners ? { ...view, turn: null } : view, names);
    fill(this.#log, log.map((entry) => logRow(entry, view)).reverse());
    refill(this.#actions, this.#buttons());
    if (result) {
      const href = address("review", `game/${this.name}`);
      const review = log.length > 0 && h("a.button.primary", { href }, "Review this game");
      board.say(h("b", `${view.winners ? outcome(view.winners, names) : result}.`), review);
    } else if (view.turn === you) {
      const last = log.at(-1);
      const lastMove = last?.seat && last.seat !== you && h("span.told", this.#describe(last));
      const yourMove = h("b", view.last_round ? "Your move, in the last round." : "Your move.");
      board.offer([lastMove, yourMove], (move) => this.#play(move), { dealt: true });
    } else {
      this.#letBotMove();
    }
    const focused = document.activeElement;
    const keptFocus = this.element.contains(focused) && focused?.checkVisibility();
    if (hadFocus && !keptFocus) board.focusPrompt();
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

  #buttons() {
    const { view, you, result, can_undo, can_redo } = this.#state;
    const record = () => ask("record", { name: this.name });
    if (result) {
      return [
        button("Save the record", async () => download(`${this.name}.txt`, await record())),
        button("Study", async () => openInStudy(await record())),
      ];
    }
    const resign = () =>
      confirmed("Resign this game?", "That ends it for good.", "Yes, resign", () =>
        this.#change("resign"),
      );
    return [
      buttonIf(view.turn === you, "Hint", () => this.#showHint()),
      buttonIf(can_undo, "Undo", () => this.#change("undo")),
      buttonIf(can_redo, "Redo", () => this.#change("redo")),
      button("Resign", resign),
      link("Study", address("study", view.text)),
    ];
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
      if (!this.signal.aborted) this.#show(state);
    }
  }

  async #letBotMove() {
    const [board, version] = [this.#board, this.#version];
    const { view, names, log } = this.#state;
    const isCurrent = () => version === this.#version && !this.signal.aborted;
    const reload = () => this.#change("game");
    /** @param {string} why */
    const stall = (why) => board.say(why, primary("Go on", reload));
    if (!view.turn) return stall("The saved game stops before a draw; add it to the file.");
    board.say(h("span.thinking", `${names[view.turn - 1]} is thinking`));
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
      board.point(move.move, { ...view, moves: [move] });
      board.say(this.#describe(move));
      const sameTurn = log.at(-1)?.seat === move.seat;
      const pause = sameTurn ? LATER_MOVE_MILLISECONDS : FIRST_MOVE_MILLISECONDS;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    if (isCurrent()) this.#show(state);
  }

  async #showHint() {
    const version = this.#version;
    this.#hint.clear("Thinking", { thinking: true });
    this.#hint.element.hidden = false;
    try {
      const report = await think("hint", { name: this.name, position: this.#state.view.text });
      if (version !== this.#version) return;
      this.#hint.show(report);
      this.#board.point(report.moves[0].move);
    } catch (error) {
      if (!isCancelled(error)) this.#hint.element.hidden = true;
      throw error;
    }
  }
}

/**
 * @param {Server.LogEntry} entry
 * @param {Server.View} view
 */
function logRow(entry, view) {
  const { seat, drawn } = entry;
  const draws = drawn.length > 0 && h("small", sketchDraws(drawn, seat, view));
  return h("li", seat && badge(seat), h("span", sketch(entry, view), draws));
}
