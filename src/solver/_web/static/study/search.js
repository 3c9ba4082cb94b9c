// Keeps the engine analysing the position on the board, and shows its advice.

import { NoAnswer, stopThinking, think, whenReconnected } from "../api.js";
import { attempt, button, enable, select } from "../controls.js";
import { recall, remember } from "../memory.js";
import { Advice } from "../panels/advice.js";

const SECONDS = [1, 3, 10, 30, 60];

export class AnalysisPanel {
  /** @type {number} */
  #seconds = recall("seconds", 3);
  #stopButton = button("Stop", () => this.stop());
  #searchId = 0; // changes whenever the running search becomes outdated
  #board;

  /**
   * @param {import("../board/board.js").BoardWidget} board
   * @param {AbortSignal} signal
   */
  constructor(board, signal) {
    /** @type {[number, string][]} */
    const choices = SECONDS.map((seconds) => [seconds, `${seconds} s`]);
    const time = select(choices, this.#seconds, (seconds) => this.#setSeconds(seconds), {
      "aria-label": "Thinking time",
    });
    this.#board = board;
    this.advice = new Advice(board, "Best moves", [this.#stopButton, time]);
    signal.addEventListener("abort", () => this.#searchId++);
  }

  start() {
    const { turn, winners } = this.#board.view;
    if (winners) {
      this.stop();
      return this.advice.hide("The game is over");
    }
    this.advice.clear(turn ? "Thinking" : "Waiting for what came up.", { thinking: Boolean(turn) });
    attempt(() => this.#search(++this.#searchId));
  }

  /** With a status, that replaces the advice so far. */
  stop(status = "") {
    this.#searchId++;
    stopThinking();
    enable(this.#stopButton, false);
    if (status) this.advice.clear(status);
  }

  /** @param {number} seconds */
  #setSeconds(seconds) {
    this.#seconds = seconds;
    remember("seconds", seconds);
    this.start();
  }

  /** @param {number} id */
  async #search(id) {
    const isCurrent = () => id === this.#searchId;
    /** @param {Server.Report} report */
    const show = (report) => this.advice.show(report);
    enable(this.#stopButton, true);
    try {
      const { view, names } = this.#board;
      show(await think("analyse", { position: view.text, names, time: this.#seconds }, show));
    } catch (error) {
      if (isCurrent()) this.advice.clear("No advice.");
      if (error instanceof NoAnswer) whenReconnected().then(() => isCurrent() && this.start());
      throw error;
    } finally {
      if (isCurrent()) enable(this.#stopButton, false);
    }
  }
}
