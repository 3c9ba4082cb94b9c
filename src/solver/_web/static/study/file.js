// A study as the server keeps it, with Undo and Redo.
// Requests go one at a time, each with the revision that was last seen.

import { ask, change, Refusal } from "../api.js";

/** @typedef {{ record: string, at: number }} Snapshot the record's text, and the node on show */
/** @typedef {(state: Server.StudyState) => number | null | undefined} Destination a node's index */
/** @typedef {Exclude<keyof Server.Routes & `study_${string}`, "study_import">} EditRoute */

export class StudyFile {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Snapshot[]} */
  #undoStack = [];
  /** @type {Snapshot[]} */
  #redoStack = [];
  #lastTypedField = ""; // Undo takes back a run of typing in one field as a whole

  /**
   * @param {Server.StudyState} state
   * @param {() => void} onReload called when the study was changed elsewhere, and fetched again
   */
  constructor(state, onReload) {
    this.state = state;
    this.onReload = onReload;
  }

  get node() {
    return this.state.nodes[this.state.at];
  }

  /** What follows "#study/" in its address. */
  get subject() {
    const { name, at, view } = this.state;
    return name ? `game/${name}/${at}` : view.text;
  }

  get canUndo() {
    return this.#undoStack.length > 0;
  }

  get canRedo() {
    return this.#redoStack.length > 0;
  }

  /**
   * Moves to another node, and says whether it did.
   * @param {Destination} destination called only when its turn comes, so that quick steps add up
   */
  goTo(destination) {
    return this.#enqueue(async () => {
      const at = destination(this.state);
      if (at == null || at === this.state.at) return false;
      this.#adopt(await ask("study", { name: this.state.name, at }));
      return true;
    });
  }

  /**
   * Edits the node on show. The edit is dropped if another node came up while it was queued.
   * @param {EditRoute} route
   */
  edit(route, fields = {}, { typing = false } = {}) {
    const location = this.#location();
    return this.#enqueue(async () => {
      const before = this.state;
      if (location !== this.#location()) throw new DOMException("Overtaken", "AbortError");
      const after = await this.#send(route, fields, typing ? ask : change);
      if (after.is_new) return after;
      this.state = after;
      const typedField = typing ? `${route} ${location}` : "";
      if (after.revision !== before.revision) {
        if (!typing || typedField !== this.#lastTypedField) this.#undoStack.push(snapshot(before));
        this.#redoStack = [];
        this.#lastTypedField = typedField;
      }
      return after;
    });
  }

  undo() {
    return this.#enqueue(() => this.#restore(this.#undoStack, this.#redoStack));
  }

  redo() {
    return this.#enqueue(() => this.#restore(this.#redoStack, this.#undoStack));
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  async #restore(from, to) {
    const [before, wanted] = [this.state, from.at(-1)];
    if (!wanted) return;
    this.state = await this.#send("study_restore", wanted, change);
    this.#lastTypedField = "";
    from.pop();
    to.push(snapshot(before));
  }

  /**
   * After a refusal, the study is fetched again in case it was changed elsewhere.
   * @param {EditRoute} route
   * @param {object} fields
   * @param {typeof ask} request
   */
  async #send(route, fields, request) {
    const { name, revision, at, nodes } = this.state;
    try {
      return await request(route, { name, start: nodes[0].position, revision, at, ...fields });
    } catch (error) {
      const refused = name && error instanceof Refusal;
      const current = refused && (await ask("study", { name, at }).catch(() => null));
      if (current && current.revision !== revision) {
        this.#adopt(current);
        this.onReload();
      }
      throw error;
    }
  }

  /**
   * A revision made elsewhere clears the history, since Undo would erase that change.
   * @param {Server.StudyState} state
   */
  #adopt(state) {
    if (state.revision !== this.state.revision) {
      this.#undoStack = [];
      this.#redoStack = [];
    }
    this.state = state;
  }

  #location() {
    return `${this.state.at} ${this.state.view.text}`;
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} task
   */
  #enqueue(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }
}

/** @type {(state: Server.StudyState) => Snapshot} */
const snapshot = ({ record, at }) => ({ record, at });
