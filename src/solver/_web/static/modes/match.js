// A game against bots. The server keeps it, and sends the whole of the person's view each time.

import { address } from "../address.js";
import { ask, change, NoAnswer, stopThinking, think, whenReconnected } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { showRules } from "../board/rules.js";
import { sketch, sketchDraws } from "../board/sketch.js";
import { attempt, button, confirmed, enable, link, primary } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { download } from "../files.js";
import { Advice } from "../panels/advice.js";
import { outcome } from "../words.js";
import { openInStudy } from "./study.js";

// Milliseconds for which a bot's move is lit: its first of a turn, and any that follow.
const [FIRST_LOOK, LATER_LOOK] = [900, 450];

export class Match {
  #board = new BoardWidget();
  #hint = new Advice(this.#board, "Hint", []);
  #actions = h("div.row.small.steps");
  #log = h("ol.log", { "aria-label": "Moves so far", tabindex: 0 });
  #state = null;
  #epoch = 0; // counts changes, so that a bot's late answer is dropped
  #changing = false;

  constructor(name, state, setup, left) {
    this.name = name;
    this.left = left;
    const { title } = setup.games.find((game) => game.name === state.view.game);
    const level = state.sitters.find((_, at) => at + 1 !== state.you);
    const head = h(
      "div.row.spread",
      h("div", h("h2", title), h("small", level ? `Against ${level}` : "Solo")),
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

  #show(state) {
    const [board, { view, names, you, result, log }] = [this.#board, state];
    const focused = this.element.contains(document.activeElement);
    this.#state = state;
    this.#epoch++;
    this.#hideHint();
    this.#hint.element.classList.toggle("after-draw", Boolean(view.drawn));
    board.show(result && !view.winners ? { ...view, turn: null } : view, names);
    fill(this.#log, log.map((entry) => logLine(entry, view)).reverse());
    refill(this.#actions, this.#buttons());
    if (result) {
      const href = address("review", `game/${this.name}`);
      const review = log.length > 0 && h("a.button.primary", { href }, "Review this game");
      board.say(h("b", `${view.winners ? outcome(view.winners, names) : result}.`), review);
    } else if (view.turn === you) {
      const last = log.at(-1);
      const told = last?.seat && last.seat !== you && h("span.told", this.#telling(last));
      const lead = [told, h("b", view.last_round ? "Your move, in the last round." : "Your move.")];
      board.offer(lead, (move) => this.#play(move), { dealt: true });
    } else {
      this.#letBotMove();
    }
    if (focused) this.#keepFocus();
  }

  /** Of a move that leaves a choice until after its draw, only the action is made now. */
  #play(move) {
    const action = this.#board.choice(move)?.before_draw;
    return action ? this.#change("begin", { move: action }) : this.#change("move", { move });
  }

  #telling(move) {
    return [`${this.#state.names[move.seat - 1]}: `, sketch(move, this.#state.view)];
  }

  #keepFocus() {
    const { activeElement } = document;
    if (this.element.contains(activeElement) && activeElement.checkVisibility()) return;
    this.element.querySelector(".prompt").focus({ preventScroll: true });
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
    const only = (enabled, label, action) => enable(button(label, action), enabled);
    return [
      only(view.turn === you, "Hint", () => this.#askHint()),
      only(can_undo, "Undo", () => this.#change("undo")),
      only(can_redo, "Redo", () => this.#change("redo")),
      button("Resign", resign),
      link("Study", address("study", view.text)),
    ];
  }

  /** After a refusal the game is fetched afresh, as another tab may have played in it. */
  async #change(route, fields = {}) {
    if (this.#changing) return;
    const asked = { name: this.name, position: this.#state.view.text, ...fields };
    const options = { signal: this.left };
    this.#changing = true;
    this.#epoch++;
    stopThinking();
    let state;
    try {
      state = await change(route, asked, options);
    } catch (error) {
      state = await ask("game", asked, options).catch(() => this.#state);
      throw error;
    } finally {
      this.#changing = false;
      if (!this.left.aborted) this.#show(state);
    }
  }

  async #letBotMove() {
    const [board, epoch, { view, names, log }] = [this.#board, this.#epoch, this.#state];
    const wanted = () => epoch === this.#epoch && !this.left.aborted;
    const goOn = () => this.#change("game");
    const stalled = (why) => board.say(why, primary("Go on", goOn));
    if (!view.turn) return stalled("The saved game stops before a draw; add it to the file.");
    board.say(h("span.thinking", `${names[view.turn - 1]} is thinking`));
    const state = await attempt(() =>
      think("bot", { name: this.name }).catch((error) => {
        if (error instanceof NoAnswer) whenReconnected().then(() => wanted() && attempt(goOn));
        throw error;
      }),
    );
    if (!wanted()) return;
    if (!state) return stalled("The bot could not move.");
    const move = state.log[log.length];
    if (move) {
      // On a bot's turn the view lists no moves.
      board.point(move.move, { ...view, moves: [move] });
      board.say(this.#telling(move));
      const look = log.at(-1)?.seat === move.seat ? LATER_LOOK : FIRST_LOOK;
      await new Promise((resolve) => setTimeout(resolve, look));
    }
    if (wanted()) this.#show(state);
  }

  async #askHint() {
    const epoch = this.#epoch;
    this.#hint.wait("Thinking", { thinking: true });
    this.#hint.element.hidden = false;
    try {
      const advice = await think("hint", { name: this.name, position: this.#state.view.text });
      if (epoch !== this.#epoch) return;
      this.#hint.show(advice);
      this.#board.point(advice.moves[0].move);
    } catch (error) {
      if (error.name !== "AbortError") this.#hideHint();
      throw error;
    }
  }

  #hideHint() {
    this.#hint.element.hidden = true;
  }
}

function logLine(entry, view) {
  const { seat, drawn } = entry;
  const chance = drawn.length > 0 && h("small", sketchDraws(drawn, seat, view));
  return h("li", seat && badge(seat), h("span", sketch(entry, view), chance));
}
