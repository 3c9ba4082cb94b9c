// A game against bots. The server keeps it, and sends the whole of the person's view each time.

import { address } from "../address.js";
import { ask, stopThinking, think } from "../api.js";
import { Board } from "../board/board.js";
import { badge } from "../board/pieces.js";
import { attempt, button, dialog, link, primary } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { Ranking } from "../panels/ranking.js";
import { capital, outcome } from "../words.js";

// Milliseconds for which a bot's move is lit: its first of a turn, and any that follow.
const [FIRST_LOOK, LATER_LOOK] = [900, 450];
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class Match {
  #board = new Board();
  #ranking = new Ranking(this.#board);
  #hint = h(
    "section.panel",
    { hidden: true, "aria-label": "Hint" },
    h("h2", "Hint"),
    this.#ranking.element,
  );
  #actions = h("div.row.small");
  #log = h("ol.log", { "aria-label": "Moves so far", tabindex: 0 });
  #state = null;
  #epoch = 0; // counts changes, so that a bot's late answer is dropped

  constructor(name, state, setup, left) {
    Object.assign(this, { name, left });
    const { title, summary } = setup.games.find((game) => game.name === state.view.game);
    const level = state.sitters.find((_, at) => at + 1 !== state.you);
    const head = h(
      "div.row.spread",
      h("div", h("h2", title), h("small", level ? `Against ${level}` : "Solo")),
      h(
        "div.row.small",
        button("Rules", () => dialog(title, () => h("pre", summary))),
        link("New game", "#play"),
      ),
    );
    const side = h(
      "div.stack",
      h("section.panel", head, this.#actions),
      this.#hint,
      h("section.panel", h("h2", "Moves"), this.#log),
    );
    this.element = h("div.split", this.#board.element, side);
    this.#show(state);
  }

  #show(state) {
    const [board, { view, names, you, result, log }] = [this.#board, state];
    this.#state = state;
    this.#epoch++;
    this.#hint.hidden = true;
    board.show(result && !view.winners ? { ...view, turn: null } : view, names);
    fill(this.#log, log.map(logLine).reverse());
    refill(this.#actions, this.#buttons());
    if (result) {
      const review = h(
        "a.button.primary",
        { href: address("review", `game/${this.name}`) },
        "Review this game",
      );
      board.say(h("b", `${view.winners ? outcome(view.winners, names) : result}.`), review);
    } else if (view.turn === you) {
      const last = log.at(-1);
      const told =
        last?.seat &&
        last.seat !== you &&
        h("span.told", `${names[last.seat - 1]}: ${last.words}. `);
      const lead = [told, h("b", view.last_round ? "Your move, in the last round." : "Your move.")];
      board.offer(lead, (move) => this.#change("move", { move, position: view.text }));
    } else {
      this.#letBotMove();
    }
  }

  #buttons() {
    const { view, you, result, can_undo, can_redo } = this.#state;
    const analyse = link("Analyse", address("analyse", view.text));
    if (result) return [button("Save the record", () => this.#download()), analyse];
    return [
      button("Hint", () => this.#askHint(), { disabled: view.turn !== you }),
      button("Undo", () => this.#change("undo"), { disabled: !can_undo }),
      can_redo && button("Redo", () => this.#change("redo")),
      button("Resign", () => this.#confirmResignation()),
      analyse,
    ];
  }

  /** After a refusal the game is fetched afresh, as another tab may have played in it. */
  async #change(route, fields = {}) {
    const request = (asked) => ask(asked, { name: this.name, ...fields }, { signal: this.left });
    this.#epoch++;
    stopThinking();
    try {
      this.#show(await request(route));
    } catch (error) {
      if (!this.left.aborted) this.#show(await request("game").catch(() => this.#state));
      throw error;
    }
  }

  async #letBotMove() {
    const [board, epoch, { view, names, log }] = [this.#board, this.#epoch, this.#state];
    const wanted = () => epoch === this.#epoch && !this.left.aborted;
    const stalled = (why) =>
      board.say(
        why,
        primary("Go on", () => this.#change("game")),
      );
    if (!view.turn) return stalled("The saved game stops before a draw; add it to the file.");
    board.say(h("span.thinking", `${names[view.turn - 1]} is thinking`));
    const state = await attempt(() => think("bot", { name: this.name }));
    if (!wanted()) return;
    if (!state) return stalled("The bot could not move.");
    const move = state.log[log.length];
    if (move && !STILL.matches) {
      // On a bot's turn the view lists no moves.
      board.point(move.move, { ...view, moves: [move] });
      board.say([h("b", `${names[view.turn - 1]}: `), `${move.words}.`]);
      const look = log.at(-1)?.seat === move.seat ? LATER_LOOK : FIRST_LOOK;
      await new Promise((resolve) => setTimeout(resolve, look));
    }
    if (wanted()) this.#show(state);
  }

  async #askHint() {
    const epoch = this.#epoch;
    this.#ranking.clear();
    this.#hint.hidden = false;
    const { classList } = this.#hint.firstChild;
    classList.add("thinking");
    const asked = think("hint", { name: this.name, position: this.#state.view.text });
    const { moves } = await asked.finally(() => classList.remove("thinking"));
    if (epoch !== this.#epoch) return;
    this.#ranking.show(moves);
    this.#board.point(moves[0].move);
  }

  #confirmResignation() {
    dialog("Resign this game?", (close) => {
      const resign = () => {
        close();
        return this.#change("resign");
      };
      return [
        h("p", "That ends it for good, and opens it for review."),
        h("div.row", primary("Yes, resign", resign)),
      ];
    });
  }

  async #download() {
    const text = await ask("record", { name: this.name });
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    h("a", { href, download: `${this.name}.txt` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

function logLine({ seat, words, draws }) {
  const chance = draws.length > 0 && h("small", `Then: ${draws.join("; ")}`);
  return h("li", seat && badge(seat), h("span", capital(words), chance));
}
