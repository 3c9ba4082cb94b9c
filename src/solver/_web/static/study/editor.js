// A study on the screen: the board, the advice, the moves, and all that edits them.

import { address, standAt } from "../address.js";
import { ask, change } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { showRules } from "../board/rules.js";
import { attempt, button, buttonIf, warn } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { gameModule } from "../games/games.js";
import { remember } from "../memory.js";
import { closestTarget } from "../presses.js";
import { outcome } from "../words.js";
import { AutosavingField } from "./autosave.js";
import { PositionBox } from "./box.js";
import { exportStudy, newStudy, openStudy } from "./dialogs.js";
import { StudyFile } from "./file.js";
import { firstNode, isMainLine, lastNode, MoveList, nextNode, previousNode } from "./moves.js";
import { AnalysisPanel } from "./search.js";

/** @import { Destination, EditRoute } from "./file.js" */

/** @type {Record<string, Destination>} */
const DESTINATION_BY_KEY = {
  ArrowLeft: previousNode,
  ArrowRight: nextNode,
  Home: firstNode,
  End: lastNode,
};

export class StudyEditor {
  #board = new BoardWidget();
  #moveList = new MoveList((index) => attempt(() => this.#goTo(() => index)));
  #message = h("p.said", { role: "status" });
  #stepButtons = h("div.row.small.steps");
  #editButtons = h("div.row.small");
  #buildButton = button("Build…", () => this.openBuilder());
  /** @type {AutosavingField} */
  #title = new AutosavingField(
    h("input.study-name", { maxlength: 100, placeholder: "Name this study", "aria-label": "Name" }),
    (text) => this.#saveText("study_title", text).then(() => this.#draftKeys().title),
  );
  /** @type {AutosavingField} */
  #comment = new AutosavingField(
    h("textarea.remark", { rows: 1, placeholder: "Comment on this move", "aria-label": "Comment" }),
    (text) => this.#saveText("study_comment", text).then(() => this.#draftKeys().comment),
  );
  /** @type {StudyFile} */
  #file;
  #analysis;
  positionBox = new PositionBox((text) => this.#load(text));

  /**
   * @param {ModeContext} context
   * @param {Server.StudyState} state
   * @param {string | null | undefined} replacedName the study that was on show before, if any
   */
  constructor({ root, setup, signal }, state, replacedName) {
    this.root = root;
    this.signal = signal;
    this.#analysis = new AnalysisPanel(this.#board, signal);
    /** @param {string} text */
    const importStudy = (text) => this.#import(text);
    const head = h(
      "section.about",
      { "aria-label": "Study" },
      this.#title.element,
      h(
        "div.row.small",
        button("New…", () => newStudy(setup, this.#board.view, importStudy)),
        this.#buildButton,
        button("Open…", () => openStudy(importStudy)),
        button("Export…", () => this.#flush().finally(() => exportStudy(this.#file.state))),
        button("Rules", () => showRules(this.#board.view)),
      ),
      this.#message,
    );
    const moves = h(
      "section.panel.moves",
      this.#stepButtons,
      this.#moveList.element,
      this.#comment.element,
      this.#editButtons,
    );
    this.element = h(
      "div.split.columned.desk",
      h("div.stack", head, this.#board.element, this.positionBox.element),
      h("div.stack.column", this.#analysis.element, moves),
    );
    addEventListener("keydown", (event) => this.#key(event), { signal });
    signal.addEventListener("abort", () => attempt(() => this.#flush()));
    this.#file = new StudyFile(state, () => this.#show());
    this.#showOpened(replacedName);
  }

  async openBuilder() {
    await this.#flush();
    const { view } = this.#file.state;
    const builder = await gameModule(view.game).builder?.(view, async (position) => {
      if (position) await this.#setPosition(position, { keep: true });
      else this.#show();
      scrollTo(0, 0);
      this.#board.focusPrompt();
    });
    if (!builder) return;
    this.#analysis.stop();
    fill(this.root, builder);
    builder.querySelector("button")?.focus();
  }

  /** @param {Server.StudyState} state of another study */
  #switchTo(state) {
    const replacedName = this.#file.state.name;
    this.#file = new StudyFile(state, () => this.#show());
    this.#showOpened(replacedName);
  }

  /**
   * Shows a study that was just opened, with a link back to the one that it replaces.
   * @param {string | null | undefined} replacedName
   */
  #showOpened(replacedName) {
    this.#show();
    if (!replacedName || replacedName === this.#file.state.name) return;
    const link = h("a", { href: address("study", `game/${replacedName}`) }, "The last study");
    this.#message.append(" ", link, " is kept.");
  }

  #show() {
    if (this.signal.aborted) return;
    if (!this.element.isConnected) fill(this.root, this.element);
    const hadFocus = this.element.contains(document.activeElement);
    const { state, node } = this.#file;
    const keys = this.#draftKeys();
    this.#title.show(keys.title, state.title);
    this.#comment.show(keys.comment, node.comment);
    this.positionBox.show(state.view.text);
    this.#buildButton.hidden = !gameModule(state.view.game).builder;
    fill(this.#message, state.message);
    this.#showBoard(state);
    this.#showMoves();
    this.#analysis.start();
    if (hadFocus && !this.element.contains(document.activeElement)) this.#board.focusPrompt();
  }

  #showMoves() {
    const { state, node, canUndo, canRedo, subject } = this.#file;
    // A step's promise is not returned, so that its button takes the next press at once.
    /** @type {(label: string, to: Destination) => HTMLElement} */
    const stepButton = (label, to) =>
      buttonIf(to(state) != null, label, () => void attempt(() => this.#goTo(to)));
    refill(
      this.#stepButtons,
      stepButton("Back", previousNode),
      stepButton("Forward", nextNode),
      buttonIf(canUndo, "Undo", () => this.#run((file) => file.undo())),
      buttonIf(canRedo, "Redo", () => this.#run((file) => file.redo())),
    );
    refill(
      this.#editButtons,
      node.move && button("Change move", () => this.#replaceMove()),
      node.draws?.map(({ position }, index, { length }) =>
        button(`Change draw${length > 1 ? ` ${index + 1}` : ""}`, () =>
          this.#replaceDraw(index, position),
        ),
      ),
      !isMainLine(state) && button("Make main line", () => this.#edit("study_promote")),
      state.at > 0 && button("Delete from here", () => this.#edit("study_remove")),
    );
    this.#moveList.show(state);
    this.element.classList.toggle("blank", !state.name);
    remember("study", subject);
    if (!this.signal.aborted) standAt("study", subject);
  }

  /** @param {NamedView} state */
  #showBoard({ view, names }) {
    const board = this.#board;
    board.show(view, names);
    if (view.winners) return board.say(h("b", `${outcome(view.winners, names)}.`));
    const lead = view.turn
      ? h("b", `${names[view.turn - 1]} to move${view.last_round ? " in the last round" : ""}.`)
      : [h("b", "What came up? "), button("Pick at random", () => board.play(""))];
    board.offer(lead, (move) => this.#enterMove("study_play", move), { atTable: true });
  }

  /**
   * If the move draws a card face down, first asks which card that was.
   * @param {"study_play" | "study_replace"} route
   * @param {string} move
   */
  async #enterMove(route, move) {
    const { view } = this.#board;
    const parts = this.#board.choice(move)?.parts;
    const draw = parts && (await gameModule(view.game).secretDraw?.(parts, view));
    await this.#edit(route, { move: draw ? `${move} ${draw}` : move });
  }

  async #replaceMove() {
    const { state } = this.#file;
    const { position = "" } = state.nodes[previousNode(state) ?? 0];
    const view = await ask("position", { position });
    this.#askAgain(view, "Which move was it?", (move) => this.#enterMove("study_replace", move));
  }

  /**
   * @param {number} draw its index among the node's draws
   * @param {string} position before the draw
   */
  async #replaceDraw(draw, position) {
    const { node } = this.#file;
    const view = await ask("position", { position });
    /** @param {string | null | undefined} move */
    const redraw = (move) => move && this.#edit("study_redraw", { draw, move });
    if (view.chances.length > 0) return this.#askAgain(view, "What really came up?", redraw);
    return redraw(await gameModule(view.game).secretDraw?.(node.move?.parts, view));
  }

  /**
   * Shows an earlier position, to correct what was entered there.
   * @param {Server.View} view
   * @param {string} question
   * @param {(move: string) => unknown} onMove
   */
  #askAgain(view, question, onMove) {
    const cancel = button("Leave it as it is", () => this.#show(), { class: "quiet" });
    this.#analysis.stop("Later moves are kept.");
    this.#board.show(view, this.#file.state.names);
    this.#board.offer([h("b", question), " ", cancel], onMove, { atTable: true });
    this.#board.focusPrompt();
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {EditRoute} route */
  #edit(route, fields = {}) {
    return this.#run((file) => file.edit(route, fields));
  }

  /** @param {Destination} destination */
  #goTo(destination) {
    return this.#run((file) => file.goTo(destination));
  }

  /**
   * Saves what was typed, runs a task, and shows its result.
   * @param {(file: StudyFile) => Promise<unknown>} task gives false if nothing changed
   * @returns {Promise<void>}
   */
  async #run(task) {
    await this.#flush();
    if ((await task(this.#file)) === false) return;
    warn();
    this.#show();
  }

  /**
   * A record starts a new study. The server decides whether a position corrects this one.
   * @param {string} text
   * @returns {Promise<void>}
   */
  #load(text) {
    const isRecord = text.trim().includes("\n");
    return isRecord ? this.#import(text) : this.#setPosition(text, { keep: false });
  }

  /** @param {string} record or a position */
  async #import(record) {
    await this.#flush();
    this.#switchTo(await change("study_import", { record }));
  }

  /**
   * @param {string} position
   * @param {{ keep: boolean }} options whether a new study is saved at once
   */
  async #setPosition(position, { keep }) {
    await this.#flush();
    const state = await this.#file.edit("study_build", { position, keep });
    if (state.is_new) this.#switchTo(state);
    else this.#show();
  }

  /**
   * @param {"study_title" | "study_comment"} route
   * @param {string} text
   */
  async #saveText(route, text) {
    await this.#file.edit(route, { text }, { typing: true });
    this.#showMoves();
  }

  async #flush() {
    await this.#title.flush();
    await this.#comment.flush();
  }

  /** The keys under which the browser stores an unsaved title and comment. */
  #draftKeys() {
    const { name, nodes, view } = this.#file.state;
    return { title: `name ${name ?? nodes[0].position}`, comment: `${name} ${view.text}` };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const covered = !this.element.isConnected || document.querySelector("dialog");
    const typing = closestTarget(event, "input, textarea, select");
    if (event.defaultPrevented || modified || covered || typing) return;
    if (!Object.hasOwn(DESTINATION_BY_KEY, event.key)) return;
    event.preventDefault();
    attempt(() => this.#goTo(DESTINATION_BY_KEY[event.key]));
  }
}
