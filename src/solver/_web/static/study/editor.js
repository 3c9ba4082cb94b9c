// A study on the screen: the board, the advice, the moves, and all that edits them.

import { address, standAt } from "../address.js";
import { ask, change } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { showRules } from "../board/rules.js";
import { attempt, button, enable, warn } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { GAMES } from "../games/games.js";
import { remember } from "../memory.js";
import { outcome } from "../words.js";
import { PositionBox } from "./box.js";
import { exportStudy, newStudy, openStudy } from "./dialogs.js";
import { StudyFile } from "./file.js";
import { back, end, forward, isMainLine, MoveList, start } from "./moves.js";
import { Search } from "./search.js";
import { TypedField } from "./typed.js";

const KEYS = { ArrowLeft: back, ArrowRight: forward, Home: start, End: end };

export class StudyEditor {
  #board = new BoardWidget();
  #list = new MoveList((place) => attempt(() => this.#step(() => place)));
  #said = h("p.said", { role: "status" });
  #steps = h("div.row.small.steps");
  #tools = h("div.row.small");
  #build = button("Build…", () => this.build());
  #title = new TypedField(
    h("input.study-name", { maxlength: 100, placeholder: "Name this study", "aria-label": "Name" }),
    (text) => this.#saveText("study_title", text).then(() => this.#keys().title),
  );
  #comment = new TypedField(
    h("textarea.remark", { rows: 1, placeholder: "Comment on this move", "aria-label": "Comment" }),
    (text) => this.#saveText("study_comment", text).then(() => this.#keys().comment),
  );
  #file;
  #search;
  box = new PositionBox((text) => this.#load(text));

  constructor(root, setup, left) {
    this.root = root;
    this.left = left;
    this.#search = new Search(this.#board, left);
    const begin = (text) => this.#begin(text);
    const head = h(
      "section.about",
      { "aria-label": "Study" },
      this.#title.element,
      h(
        "div.row.small",
        button("New…", () => newStudy(setup, this.#board.view, begin)),
        this.#build,
        button("Open…", () => openStudy(begin)),
        button("Export…", () => this.#flush().finally(() => exportStudy(this.#file.state))),
        button("Rules", () => showRules(this.#board.view)),
      ),
      this.#said,
    );
    const moves = [this.#steps, this.#list.element, this.#comment.element, this.#tools];
    this.element = h(
      "div.split.columned.desk",
      h("div.stack", head, this.#board.element, this.box.element),
      h("div.stack.column", this.#search.element, h("section.panel.moves", moves)),
    );
    addEventListener("keydown", (event) => this.#key(event), { signal: left });
    left.addEventListener("abort", () => attempt(() => this.#flush()));
  }

  /** Opens another study. `earlier` is the name of one that it replaces on the screen. */
  open(state, earlier = this.#file?.state.name) {
    if (this.left.aborted) return;
    this.#file = new StudyFile(state, () => this.#show());
    this.#show();
    if (!earlier || earlier === state.name) return;
    const link = h("a", { href: address("study", `game/${earlier}`) }, "The last study");
    this.#said.append(" ", link, " is kept.");
  }

  async build() {
    await this.#flush();
    const { view } = this.#file.state;
    const done = async (position) => {
      if (position) await this.#setUp(position, true);
      else this.#show();
      scrollTo(0, 0);
      this.#focusPrompt();
    };
    const builder = await GAMES[view.game].builder(view, done);
    this.#search.stop();
    fill(this.root, builder);
    builder.querySelector("button").focus();
  }

  #show() {
    if (this.left.aborted) return;
    if (!this.element.isConnected) fill(this.root, this.element);
    const focused = this.element.contains(document.activeElement);
    const { state, node } = this.#file;
    const keys = this.#keys();
    this.#title.show(keys.title, state.title);
    this.#comment.show(keys.comment, node.comment);
    this.box.show(state.view.text);
    this.#build.hidden = !GAMES[state.view.game].builder;
    fill(this.#said, state.said);
    this.#present(state);
    this.#showMoves();
    this.#search.start();
    if (focused && !this.element.contains(document.activeElement)) this.#focusPrompt();
  }

  #showMoves() {
    const { state, node, canUndo, canRedo, subject } = this.#file;
    const only = (enabled, label, action) => enable(button(label, action), enabled);
    // A step's promise is not handed on, so that its button takes the next press at once.
    const step = (label, to) =>
      only(to(state) != null, label, () => void attempt(() => this.#step(to)));
    refill(
      this.#steps,
      step("Back", back),
      step("Forward", forward),
      only(canUndo, "Undo", () => this.#do((file) => file.undo())),
      only(canRedo, "Redo", () => this.#do((file) => file.redo())),
    );
    refill(
      this.#tools,
      node.move && button("Change move", () => this.#replaceMove()),
      node.draws.map((_, at, { length }) =>
        button(`Change draw${length > 1 ? ` ${at + 1}` : ""}`, () => this.#replaceDraw(at)),
      ),
      !isMainLine(state) && button("Make main line", () => this.#edit("study_promote")),
      state.at > 0 && button("Delete from here", () => this.#edit("study_remove")),
    );
    this.#list.show(state);
    this.element.classList.toggle("blank", !state.name);
    remember("study", subject);
    if (!this.left.aborted) standAt("study", subject);
  }

  #present({ view, names }) {
    const board = this.#board;
    board.show(view, names);
    if (view.winners) return board.say(h("b", `${outcome(view.winners, names)}.`));
    const lead = view.turn
      ? h("b", `${names[view.turn - 1]} to move${view.last_round ? " in the last round" : ""}.`)
      : [h("b", "What came up? "), button("Pick at random", () => board.play(""))];
    const play = async (move) => this.#edit("study_play", await this.#withSecret(move));
    board.offer(lead, play, { atTable: true });
  }

  async #withSecret(move) {
    const { view } = this.#board;
    const parts = this.#board.choice(move)?.parts;
    const draw = parts && (await GAMES[view.game].secretDraw?.(parts, view));
    return { move: draw ? `${move} ${draw}` : move };
  }

  async #replaceMove() {
    const { state } = this.#file;
    const view = await ask("position", { position: state.nodes[back(state)].position });
    this.#askAgain(view, "Which move was it?", async (move) =>
      this.#edit("study_replace", await this.#withSecret(move)),
    );
  }

  async #replaceDraw(draw) {
    const { node } = this.#file;
    const view = await ask("position", { position: node.draws[draw].position });
    const redraw = (move) => move && this.#edit("study_redraw", { draw, move });
    if (view.chances.length > 0) return this.#askAgain(view, "What really came up?", redraw);
    return redraw(await GAMES[view.game].secretDraw(node.move.parts, view));
  }

  /** Shows an earlier position, to correct what was entered there. Later moves are kept. */
  #askAgain(view, question, onMove) {
    const keep = button("Leave it as it is", () => this.#show(), { class: "quiet" });
    this.#search.stop("Later moves are kept.");
    this.#board.show(view, this.#file.state.names);
    this.#board.offer([h("b", question), " ", keep], onMove, { atTable: true });
    this.#focusPrompt();
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  #edit(route, fields = {}) {
    return this.#do((file) => file.edit(route, fields));
  }

  #step(to) {
    return this.#do((file) => file.visit(to));
  }

  async #do(task) {
    await this.#flush();
    if ((await task(this.#file)) === false) return;
    warn();
    this.#show();
  }

  /** A record starts a new study. The server decides whether a position corrects this one. */
  #load(text) {
    return text.trim().includes("\n") ? this.#begin(text) : this.#setUp(text, false);
  }

  async #begin(record) {
    await this.#flush();
    this.open(await change("study_import", { record }));
  }

  async #setUp(position, keep) {
    await this.#flush();
    const state = await this.#file.edit("study_build", { position, keep });
    if (state.fresh) this.open(state);
    else this.#show();
  }

  async #saveText(route, text) {
    await this.#file.edit(route, { text }, { typing: true });
    this.#showMoves();
  }

  async #flush() {
    await this.#title.flush();
    await this.#comment.flush();
  }

  #keys() {
    const { name, nodes, view } = this.#file.state;
    return { title: `name ${name ?? nodes[0].position}`, comment: `${name} ${view.text}` };
  }

  #focusPrompt() {
    this.#board.element.querySelector(".prompt").focus({ preventScroll: true });
  }

  #key(event) {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const elsewhere = !this.element.isConnected || document.querySelector("dialog");
    const typing = event.target.closest("input, textarea, select");
    if (event.defaultPrevented || modified || elsewhere || typing) return;
    if (!Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    attempt(() => this.#step(KEYS[event.key]));
  }
}
