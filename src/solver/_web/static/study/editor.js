// A study on the screen: the board, the advice, the moves, and all that edits them.

import { address, go, readLink, standAt } from "../address.js";
import { ask, change } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { showRules } from "../board/rules.js";
import {
  attempt,
  button,
  buttonIf,
  confirmed,
  dismissProblems,
  refreshOnReturn,
  stepWithKeys,
} from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { gameModule } from "../games/games.js";
import { remember } from "../memory.js";
import { ResultPanel, resultSentence } from "../panels/result.js";
import { newCard } from "../sets/card-form.js";
import { plural } from "../words.js";
import { AutosavingField } from "./autosave.js";
import { PositionBox } from "./box.js";
import { exportStudy, namePlayers, newStudy, openStudy } from "./dialogs.js";
import { StudyFile } from "./file.js";
import {
  countFromHere,
  destinationOf,
  isMainLine,
  MoveList,
  nextNode,
  previousNode,
} from "./moves.js";
import { AnalysisPanel } from "./search.js";

/** @import { Destination, EditRoute } from "./file.js" */

export class StudyEditor {
  #board = new BoardWidget();
  #moveList = new MoveList((index) => attempt(() => this.#goTo(() => index)));
  #result = new ResultPanel();
  #message = h("p.said", { role: "status" });
  #stepButtons = h("div.row.small.steps");
  #editButtons = h("div.row.small.edits");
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
    this.#board.onNewCard = (deck) => this.#drawNewCard(deck);
    /** @param {string} text */
    const importStudy = (text) => this.#import(text);
    /** @param {Server.View} opening */
    const enterTable = (opening) => this.enterTable(opening, []);
    /** @param {string[]} names */
    const saveNames = (names) => this.#edit("study_names", { names });
    const head = h(
      "section.about",
      { "aria-label": "Study" },
      this.#title.element,
      h(
        "div.row.small",
        button("New…", () => newStudy(setup, this.#board.view, importStudy, enterTable)),
        this.#buildButton,
        button("Players…", () => namePlayers(this.#file.state.given_names, saveNames)),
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
      this.#editButtons,
    );
    this.element = h(
      "div.split.columned.desk",
      h("div.stack", head, this.#board.element, this.#comment.element, this.positionBox.element),
      h("div.stack.column", this.#result.element, this.#analysis.advice.element, moves),
    );
    stepWithKeys(this.element, (steps) => this.#goTo(destinationOf(steps)), signal);
    const refresh = () => (this.element.isConnected ? this.#file.refresh() : undefined);
    refreshOnReturn(root, refresh);
    addEventListener("gamedeleted", () => attempt(refresh), { signal });
    signal.addEventListener("abort", () => attempt(() => this.#flush()));
    this.#file = this.#fileOf(state);
    this.#showOpened(replacedName);
  }

  openBuilder() {
    const correct = (/** @type {string} */ position) => this.#setPosition(position, { keep: true });
    return this.#build(this.#file.state.view, correct, false);
  }

  /**
   * Shows the game's builder. A game that has none takes the view's position as it is.
   * @param {Server.View} view
   * @param {(position: string) => Promise<void>} onBuilt
   * @param {boolean} blank whether it begins with an empty table
   */
  async #build(view, onBuilt, blank) {
    await this.#flush();
    /** @param {string | null} position */
    const done = async (position) => {
      if (position) await onBuilt(position);
      else this.#show();
      scrollTo(0, 0);
      this.#board.focusPrompt();
    };
    const builder = await gameModule(view.game).builder?.(view, done, { blank });
    if (!builder) return done(view.text);
    this.#analysis.stop();
    fill(this.root, builder);
    builder.querySelector("button")?.focus();
  }

  /**
   * Starts another study from a table that the user enters.
   * @param {Server.View} opening gives the game, the seats, the rules and the set
   * @param {string[]} names
   */
  enterTable(opening, names) {
    /** @param {string} position */
    const create = async (position) =>
      this.#switchTo(await change("study_create", { position, names }));
    return this.#build(opening, create, true);
  }

  async #rematch() {
    const { view, given_names } = this.#file.state;
    await this.enterTable(await ask("next_opening", { position: view.text }), given_names);
  }

  /** @param {Server.StudyState} state */
  #fileOf(state) {
    return new StudyFile(
      state,
      () => this.#show(),
      () => this.#replaceDeleted(),
    );
  }

  /** @param {Server.StudyState} state of another study */
  #switchTo(state) {
    const replacedName = this.#file.state.name;
    this.#file = this.#fileOf(state);
    this.#showOpened(replacedName);
  }

  /** Goes on from the position on show, in a study that is not saved yet. */
  async #replaceDeleted() {
    const { view, record } = this.#file.state;
    this.#file = this.#fileOf(await ask("study", { start: view.text }));
    this.#show();
    const restore = button("Restore it", () => this.#import(record));
    fill(this.#message, "That study was deleted. Its position is still on the board. ", restore);
    this.#message.scrollIntoView({ block: "nearest" });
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
    fill(this.#message, state.message, state.corrected_set && this.#setOffer(state.corrected_set));
    this.#showBoard(state);
    const review = state.nodes.length > 1 ? state.name : null;
    this.#result.show(state, { rematch: () => this.#rematch(), review });
    this.#showMoves();
    this.#analysis.start();
    if (hadFocus && !this.element.contains(document.activeElement)) this.#board.focusPrompt();
  }

  /** @param {string} title of the study's set, which has been changed since */
  #setOffer(title) {
    const move = button("Use it here", () => this.#edit("study_change_set"));
    return [` The set “${title}” has been changed since. `, move];
  }

  #showMoves() {
    const { state, node, canUndo, canRedo, subject } = this.#file;
    // A step's promise is not returned, so that its button takes the next press at once.
    /** @type {(label: string, to: Destination) => HTMLElement} */
    const stepButton = (label, to) =>
      buttonIf(to(state) != null, label, () => void attempt(() => this.#goTo(to)));
    const undoButton = () => buttonIf(canUndo, "Undo", () => this.#run((file) => file.undo()));
    this.#analysis.advice.setShortcuts(undoButton());
    refill(
      this.#stepButtons,
      stepButton("Back", previousNode),
      stepButton("Forward", nextNode),
      undoButton(),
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
      state.at > 0 && button("Delete from here", () => this.#confirmDeletion()),
    );
    this.#moveList.show(state);
    this.element.classList.toggle("blank", !state.name);
    remember("study", subject);
    if (!this.signal.aborted) standAt("study", subject);
  }

  async #confirmDeletion() {
    await this.#flush();
    const { state } = this.#file;
    const { revision, at } = state;
    const later = countFromHere(state) - 1;
    const question = `Delete this move${later > 0 ? ` and the ${plural(later, "move")} after it` : ""}?`;
    confirmed(question, "Comments and variations from here on go too.", "Yes, delete", () => {
      const now = this.#file.state;
      if (now.revision === revision && now.at === at) return this.#edit("study_remove");
      throw new Error("The study changed meanwhile, so nothing was deleted.");
    });
  }

  /** @param {Server.StudyState} state */
  #showBoard(state) {
    const [board, { view, names }] = [this.#board, state];
    board.show(view, names, { sheet: false });
    if (view.winners) return board.say(h("b", resultSentence(state)));
    const lead = view.turn
      ? h("b", `${names[view.turn - 1]} to move${view.last_round ? " in the last round" : ""}.`)
      : [h("b", "What came up? "), button("Pick at random", () => board.play(""))];
    board.offer(lead, (move) => this.#enterMove("study_play", move), {
      atTable: true,
      onCorrect: (position) => this.#setPosition(position, { keep: true }),
    });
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
    if (this.#file.state.view.winners) this.#result.scrollIntoView();
  }

  /**
   * Asks for a drawn card that the set lacks, and goes on with the set that has it.
   * @param {string} deck
   */
  async #drawNewCard(deck) {
    const added = await newCard(this.#board.view, deck);
    if (!added) return;
    await this.#flush();
    await this.#file.edit("study_change_set");
    await this.#board.play(`draw ${added.card.name}`);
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
    this.#board.show(view, this.#file.state.names);
    this.#analysis.stop("Later moves are kept.");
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
    dismissProblems();
    this.#show();
  }

  /**
   * A record starts a new study. The server decides whether a position corrects this one.
   * A link stands for its position, and any other is followed.
   * @param {string} text
   * @returns {Promise<void>}
   */
  async #load(text) {
    const link = readLink(text);
    if (link) {
      const isPosition = ["study", "analyse"].includes(link.mode) && /^\w+ /.test(link.subject);
      return isPosition ? this.#load(link.subject) : go(link.mode, link.subject);
    }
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
    dismissProblems();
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
}
