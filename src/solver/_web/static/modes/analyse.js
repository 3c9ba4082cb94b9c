// Analyse: a position, the engine's ranking of its moves, and the line explored from it.

import { address, go, standAt } from "../address.js";
import { ask, stopThinking, think } from "../api.js";
import { Board } from "../board/board.js";
import {
  attempt,
  button,
  copyButton,
  dialog,
  note,
  primary,
  problemLine,
  select,
} from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { GAMES } from "../games/games.js";
import { recall, remember } from "../memory.js";
import { Ranking } from "../panels/ranking.js";
import { variantFields } from "../panels/variant.js";
import { WinBar } from "../panels/winbar.js";
import { outcome, seatNames } from "../words.js";

const SECONDS = [1, 3, 10, 30, 60];

export async function analyse({ root, subject, setup, left }) {
  const desk = new Desk(setup, left);
  await desk.open(subject);
  fill(root, desk.element);
}

class Desk {
  #board = new Board();
  #ranking = new Ranking(this.#board);
  #winBar = new WinBar();
  #status = h("small");
  #notes = h("div.notes");
  #problem = problemLine();
  #text = h("textarea", { rows: 3, spellcheck: "false", "aria-label": "Position text" });
  #stop = button("Stop", () => this.#halt());
  #back = button("‹ Back", () => this.#step(-1));
  #forward = button("Forward ›", () => this.#step(1));
  #build = button("Build…", () => this.#openBuilder());
  #trail = recall("trail", []); // the positions visited
  #at = -1;
  #seconds = recall("seconds", 3);
  #turn = 0; // counts requests for a position, so that only the last one is shown

  constructor(setup, left) {
    Object.assign(this, { setup, left });
    this.element = h(
      "div.split.desk",
      this.#board.element,
      this.#enginePanel(),
      this.#positionPanel(),
    );
  }

  /** Shows the linked position, or the last one seen. A bad link stays in the box to be mended. */
  async open(linked) {
    if (!linked || this.#trail.includes(linked)) {
      const at = linked ? this.#trail.lastIndexOf(linked) : this.#trail.length - 1;
      if (at >= 0) await this.#visit("position", { position: this.#trail[at] }, at).catch(() => {});
    }
    if (linked && !this.#board.view) await this.#load(linked);
    if (this.#board.view) return;
    await this.#visit("deal", {});
    if (linked) this.#text.value = linked;
  }

  #enginePanel() {
    const choices = SECONDS.map((seconds) => [seconds, `${seconds} s`]);
    const change = (seconds) => {
      remember("seconds", (this.#seconds = seconds));
      return this.#think();
    };
    const time = select(choices, this.#seconds, change, { "aria-label": "Thinking time" });
    return h(
      "section.panel",
      { "aria-label": "Analysis" },
      h(
        "div.row.spread",
        h("div", h("h2", "Best moves"), this.#status),
        h("div.row", this.#stop, time),
      ),
      this.#winBar.element,
      this.#ranking.element,
      this.#notes,
    );
  }

  #positionPanel() {
    const position = () => this.#board.view.text;
    const load = () => this.#load(this.#text.value);
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      load();
    });
    return h(
      "section.panel",
      { "aria-label": "Position" },
      this.#text,
      this.#problem,
      h(
        "div.row.small",
        primary("Load", load),
        button("New…", () => this.#openDealer()),
        this.#build,
        copyButton("Copy", position),
        copyButton("Copy link", () => new URL(address("analyse", position()), location).href),
        h("div.row.trail", this.#back, this.#forward),
      ),
    );
  }

  #load(position) {
    return attempt(() => this.#visit("position", { position }), this.#problem);
  }

  #step(by) {
    const at = this.#at + by;
    return this.#visit("position", { position: this.#trail[at] }, at);
  }

  /** Shows the view that a route gives: at a place on the trail, or else as its new end. */
  async #visit(route, fields, at = null) {
    const turn = ++this.#turn;
    const view = await ask(route, fields, { signal: this.left });
    if (turn !== this.#turn) return;
    if (at === null) this.#trail = [...this.#trail.slice(0, this.#at + 1).slice(-300), view.text];
    this.#at = at ?? this.#trail.length - 1;
    remember("trail", this.#trail);
    standAt("analyse", view.text);
    this.#text.value = view.text;
    this.#back.disabled = this.#at === 0;
    this.#forward.disabled = this.#at === this.#trail.length - 1;
    this.#build.hidden = !GAMES[view.game].builder;
    this.#present(view);
    attempt(() => this.#think());
  }

  #present(view) {
    const [board, names] = [this.#board, seatNames(view)];
    board.show(view, names);
    this.#ranking.clear();
    if (view.winners) return board.say(h("b", `${outcome(view.winners, names)}.`));
    const play = async (chosen) => {
      const parts = board.choice(chosen)?.parts;
      const draw = parts && (await GAMES[view.game].secretDraw?.(parts, view));
      const move = draw ? `${chosen} ${draw}` : chosen;
      fill(this.#problem);
      await this.#visit("apply", { position: view.text, move });
    };
    const lead = view.turn
      ? h("b", `${names[view.turn - 1]} to move${view.last_round ? " in the last round" : ""}.`)
      : [h("b", "What came up? "), button("Pick at random", () => board.play(""))];
    board.offer(lead, play);
  }

  async #think() {
    const { view } = this.#board;
    const show = ({ win, moves, nodes, seconds, notes }) => {
      this.#winBar.show(win);
      this.#ranking.show(moves);
      const effort = `${nodes.toLocaleString("en")} nodes in ${seconds.toFixed(1)} s`;
      fill(
        this.#status,
        view.turn ? effort : view.winners ? "The game is over" : "Waiting for chance",
      );
      fill(this.#notes, notes.filter((text) => !view.notes.includes(text)).map(note));
    };
    this.#stop.hidden = false;
    try {
      show(await think("analyse", { position: view.text, time: this.#seconds }, show));
    } catch (error) {
      this.#stop.hidden ||= error.name !== "AbortError";
      throw error;
    }
    this.#stop.hidden = true;
  }

  #halt() {
    stopThinking();
    this.#stop.hidden = true;
  }

  #openDealer() {
    const { game, scores } = this.#board.view;
    const choice = { game, players: scores.length, rules: "" };
    const [fields, problem] = [h("div.stack"), problemLine()];
    const redraw = () => refill(fields, variantFields(this.setup, choice, redraw));
    redraw();
    dialog("A new opening", (close) => {
      const deal = () => attempt(() => this.#visit("deal", choice).then(close), problem);
      return [fields, problem, h("div.row", primary("Deal", deal))];
    });
  }

  async #openBuilder() {
    const { view } = this.#board;
    const { parentElement: root } = this.element;
    const done = (position) => go("analyse", position ?? view.text);
    this.#halt();
    fill(root, await GAMES[view.game].builder(view, done));
    root.querySelector("button").focus();
  }
}
