// Review: takes a record, has it graded, and hands the result to the walk-through.
// The address is "last", or "game/NAME/MOVE" for a saved game; the move may be left out.

import { address, standAt } from "../address.js";
import { ask, Refusal, think } from "../api.js";
import { offerEarlierMoves, receive, takeAcceptedOffer } from "../coach/drop.js";
import { depth, depthField, Meter } from "../coach/effort.js";
import { attempt, field, link, primary, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileData } from "../files.js";
import { recall, remember } from "../memory.js";
import { savedGames } from "../panels/saved.js";
import { Walk } from "./walk.js";

export async function review({ root, subject, left }) {
  const last = recall("review");
  if (subject === "last" && last) return fill(root, new Walk(last, left).element);
  const form = new Form(root, left);
  const [, name, number = "1"] = subject.match(/^game\/(.*?)(?:\/(\d{1,9}))?$/) ?? [];
  const source = name === undefined ? takeAcceptedOffer() : { name };
  await form.listGames();
  if (source) await form.grade(source, Number(number) - 1);
}

class Form {
  #problem = problemLine();
  #offer = h("div.row", { hidden: true });
  #meter = new Meter();
  #games = h("div");
  #text = h("textarea", { rows: 8, spellcheck: "false" }, recall("record", ""));

  constructor(root, left) {
    this.root = root;
    this.left = left;
    const onchange = () => attempt(() => this.#read(file), this.#problem);
    const file = h("input", { type: "file", multiple: true, onchange });
    this.#text.addEventListener("input", () => remember("record", this.#text.value));
    const form = h(
      "section.panel",
      h("h2", "Review a game"),
      h("p.faint", "See where it was won and lost, what was skill and what was luck."),
      this.#meter.element,
      field("A record: a position, then one move a line", this.#text),
      h("div.fields", field("Or a file, such as a Board Game Arena replay", file), depthField()),
      this.#problem,
      this.#offer,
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

  grade(source, step = 0) {
    return attempt(async () => {
      this.#offer.hidden = true;
      const work = (tell) => think("review", { ...source, depth: depth() }, tell);
      const grading = this.#meter.during("Reviewing", work);
      this.#meter.element.scrollIntoView({ block: "nearest" });
      const graded = await grading.catch(async (error) => {
        if (error instanceof Refusal) await this.#offerEarlierMoves(source);
        throw error;
      });
      remember("review", graded);
      remember("step", step);
      standAt("review", "last");
      fill(this.root, new Walk(graded, this.left).element);
      scrollTo(0, 0);
    }, this.#problem);
  }

  async #offerEarlierMoves({ record = null, data = null }) {
    const sent = record ? await fileData(new File([record], "The record")).catch(() => null) : data;
    const offer = sent && (await offerEarlierMoves(sent, (source) => this.grade(source)));
    fill(this.#offer, offer).hidden = !offer;
  }

  /** A file never touches the box, which may hold a pasted record. Several go to the coach. */
  async #read(input) {
    const files = [...input.files];
    input.value = "";
    this.#offer.hidden = true;
    if (files.length > 1) await receive(files);
    else if (files[0]) await this.grade({ data: await fileData(files[0]) });
  }
}
