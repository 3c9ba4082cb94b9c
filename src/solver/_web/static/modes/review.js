// Review: takes a record, has it graded, and hands the result to the walk-through.

import { address, standAt } from "../address.js";
import { ask, think } from "../api.js";
import { attempt, field, link, primary, problemLine, radios } from "../controls.js";
import { fill, h } from "../dom.js";
import { readFile } from "../files.js";
import { recall, remember } from "../memory.js";
import { savedGames } from "../panels/saved.js";
import { Walk } from "./walk.js";

const DEPTHS = [
  [0.05, "Quick"],
  [0.2, "Normal"],
  [1, "Deep"],
]; // seconds a search

export async function review({ root, subject, left }) {
  const last = recall("review");
  if (subject === "last" && last) return fill(root, new Walk(last, left).element);
  const form = new Form(root, left);
  await form.listGames();
  if (subject.startsWith("game/")) await form.grade({ name: subject.slice("game/".length) });
}

class Form {
  #problem = problemLine();
  #progress = h("div.stack.tight", { role: "status" });
  #games = h("div");
  #text = h("textarea", { rows: 8, spellcheck: "false" }, recall("record", ""));
  #time = recall("depth", 0.2);

  constructor(root, left) {
    this.root = root;
    this.left = left;
    const file = h("input", { type: "file", onchange: () => this.#read(file) });
    this.#text.addEventListener("input", () => remember("record", this.#text.value));
    const form = h(
      "section.panel",
      h("h2", "Review a game"),
      h("p.faint", "See where it was won and lost, what was skill and what was luck."),
      field("A record: a position, then one move a line", this.#text),
      h(
        "div.fields",
        field("Or a file", file),
        radios("Depth", DEPTHS, this.#time, (time) => {
          this.#time = time;
          remember("depth", time);
        }),
      ),
      this.#problem,
      this.#progress,
      h(
        "div.row",
        primary("Review", () => this.grade({ record: this.#text.value })),
        recall("review") && link("Back to the last review", "#review/last"),
      ),
    );
    fill(root, h("div.stack.narrow", form, this.#games));
  }

  async listGames() {
    const games = await ask("games", {}, { signal: this.left });
    const ready = games.filter((game) => game.moves > 0 && (game.result || game.study));
    const href = ({ name }) => address("review", `game/${name}`);
    fill(this.#games, savedGames("Your finished games and studies", ready, href));
  }

  grade(source) {
    return attempt(async () => {
      const show = ([done, all]) =>
        fill(
          this.#progress,
          h("progress", { value: done, max: all }),
          `Reviewed ${Math.floor((100 * done) / (all || 1))}%`,
        );
      const asked = think("review", { ...source, time: this.#time }, show);
      const graded = await asked.finally(() => fill(this.#progress));
      remember("review", graded);
      remember("step", 0);
      standAt("review", "last");
      fill(this.root, new Walk(graded, this.left).element);
    }, this.#problem);
  }

  /** A file never touches the box, which may hold a pasted record. */
  async #read(input) {
    const [file] = input.files;
    input.value = "";
    const record = file && (await attempt(() => readFile(file, this.left), this.#problem));
    if (typeof record === "string") await this.grade({ record });
  }
}
