// Keeps the engine thinking about the position on the board.

import { NoAnswer, stopThinking, think, whenReconnected } from "../api.js";
import { attempt, button, enable, select } from "../controls.js";
import { recall, remember } from "../memory.js";
import { Advice } from "../panels/advice.js";

const SECONDS = [1, 3, 10, 30, 60];

export class Search {
  #seconds = recall("seconds", 3);
  #stop = button("Stop", () => this.stop());
  #runs = 0;
  #advice;
  #board;

  constructor(board, left) {
    const change = (seconds) => {
      this.#seconds = seconds;
      remember("seconds", seconds);
      this.start();
    };
    const choices = SECONDS.map((seconds) => [seconds, `${seconds} s`]);
    const time = select(choices, this.#seconds, change, { "aria-label": "Thinking time" });
    this.#board = board;
    this.#advice = new Advice(board, "Best moves", [this.#stop, time]);
    this.element = this.#advice.element;
    left.addEventListener("abort", () => this.#runs++);
  }

  start() {
    const { turn, winners } = this.#board.view;
    const why = turn ? "Thinking" : winners ? "The game is over." : "Waiting for what came up.";
    this.#advice.wait(why, { thinking: Boolean(turn) });
    attempt(() => this.#run(++this.#runs));
  }

  /** With `why`, the advice so far is taken away too. */
  stop(why = "") {
    this.#runs++;
    stopThinking();
    enable(this.#stop, false);
    if (why) this.#advice.wait(why);
  }

  async #run(run) {
    const current = () => run === this.#runs;
    const show = (report) => this.#advice.show(report);
    enable(this.#stop, true);
    try {
      show(await think("analyse", { position: this.#board.view.text, time: this.#seconds }, show));
    } catch (error) {
      if (current()) this.#advice.wait("No advice.");
      if (error instanceof NoAnswer) whenReconnected().then(() => current() && this.start());
      throw error;
    } finally {
      if (current()) enable(this.#stop, false);
    }
  }
}
