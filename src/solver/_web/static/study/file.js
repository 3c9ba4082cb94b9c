// A study as the server keeps it. Requests go one at a time, each with the revision last seen.

import { ask, change, Refusal } from "../api.js";

export class StudyFile {
  #queue = Promise.resolve();
  #past = []; // for Undo: earlier texts of the record, each with its place
  #future = [];
  #typing = ""; // the field of the last edit, since Undo takes back a run of typing whole

  /** `state` is what any study route answers. `onStale` is called when it had to be fetched anew. */
  constructor(state, onStale) {
    this.state = state;
    this.onStale = onStale;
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
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** `place` is asked only when its turn comes, so that quick steps add up. */
  visit(place) {
    return this.#inTurn(async () => {
      const at = place(this.state);
      if (at == null || at === this.state.at) return false;
      this.#adopt(await ask("study", { name: this.state.name, at }));
      return true;
    });
  }

  /** Edits the move on show. An edit that waited while another move came up is dropped. */
  edit(route, fields = {}, { typing = false } = {}) {
    const seen = this.#place();
    return this.#inTurn(async () => {
      const before = this.state;
      if (seen !== this.#place()) throw new DOMException("Overtaken", "AbortError");
      const after = await this.#send(route, fields, typing ? ask : change);
      if (after.fresh) return after;
      this.state = after;
      const field = typing ? `${route} ${seen}` : "";
      if (after.revision !== before.revision) {
        if (!field || field !== this.#typing) this.#past.push(mark(before));
        this.#future = [];
        this.#typing = field;
      }
      return after;
    });
  }

  undo() {
    return this.#inTurn(() => this.#restore(this.#past, this.#future));
  }

  redo() {
    return this.#inTurn(() => this.#restore(this.#future, this.#past));
  }

  async #restore(from, to) {
    if (from.length === 0) return;
    const before = this.state;
    this.state = await this.#send("study_restore", from.at(-1), change);
    this.#typing = "";
    from.pop();
    to.push(mark(before));
  }

  async #send(route, fields, request) {
    const { name, revision, at, nodes } = this.state;
    try {
      return await request(route, { name, start: nodes[0].position, revision, at, ...fields });
    } catch (error) {
      const now = name && error instanceof Refusal && (await this.#fetch(name, at));
      if (now && now.revision !== revision) {
        this.#adopt(now);
        this.onStale();
      }
      throw error;
    }
  }

  #fetch(name, at) {
    return ask("study", { name, at }).catch(() => null);
  }

  /** Undo must not wipe out what was entered elsewhere. */
  #adopt(state) {
    if (state.revision !== this.state.revision) {
      this.#past = [];
      this.#future = [];
    }
    this.state = state;
  }

  #place() {
    return `${this.state.at} ${this.state.view.text}`;
  }

  #inTurn(task) {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }
}

const mark = ({ record, at }) => ({ record, at });
