// A study as the server keeps it, with Undo and Redo, which the browser keeps over a reload.
// Requests go one at a time, each with the revision that was last seen.

import { ask, change, Refusal } from "../api.js";
import { recall, remember } from "../memory.js";

/** @typedef {{ record: string, at: number }} Snapshot the record's text, and the node on show */
/** @typedef {(state: Server.StudyState) => number | null | undefined} Destination a node's index */
/** @typedef {Exclude<keyof Server.Routes & `study_${string}`, "study_import" | "study_create">} EditRoute */

const MAX_STORED_HISTORY = 200_000; // characters of records, for each of Undo and Redo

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
   * @param {() => Promise<void>} onDelete called when it turns out to have been deleted
   */
  constructor(state, onReload, onDelete) {
    this.state = state;
    this.onReload = onReload;
    this.onDelete = onDelete;
    const stored = recall("undo");
    if (stored?.name === state.name && stored.revision === state.revision) {
      this.#undoStack = stored.undo;
      this.#redoStack = stored.redo;
    }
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
      this.#adopt(await this.#fetch(at));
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
        this.#storeHistory();
      }
      return after;
    });
  }

  /** Fetches the study again, in case it was changed or deleted elsewhere. */
  refresh() {
    return this.#enqueue(() => this.#reload());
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
    this.#storeHistory();
  }

  #storeHistory() {
    const { name, revision } = this.state;
    const [undo, redo] = [this.#undoStack, this.#redoStack].map(latestSnapshots);
    remember("undo", { name, revision, undo, redo });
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
      if (error instanceof Refusal) await this.#reload();
      throw error;
    }
  }

  async #reload() {
    const { name, at, revision } = this.state;
    const current = name && (await this.#fetch(at));
    if (!current || current.revision === revision) return;
    this.#adopt(current);
    this.onReload();
  }

  /**
   * If the study was deleted, the task that asked is cancelled.
   * @param {number} at
   */
  async #fetch(at) {
    const { name } = this.state;
    try {
      return await ask("study", { name, at });
    } catch (error) {
      const isDeleted =
        error instanceof Refusal && !(await ask("games")).some((game) => game.name === name);
      if (!isDeleted) throw error;
      await this.onDelete();
      throw new DOMException("Deleted", "AbortError");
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

/**
 * As many as the browser should store.
 * @param {Snapshot[]} stack
 */
function latestSnapshots(stack) {
  let length = 0;
  const tooOld = stack.findLastIndex(({ record }) => {
    length += record.length;
    return length > MAX_STORED_HISTORY;
  });
  return stack.slice(tooOld + 1);
}
