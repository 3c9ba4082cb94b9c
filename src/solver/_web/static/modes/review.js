// Review: takes a record, has it graded, and hands the result to the viewer.
// The address is "last", or "game/NAME/MOVE" for a saved game; the move may be left out.

import { address, standAt } from "../address.js";
import { ask, Refusal, think } from "../api.js";
import { importFiles, partialReviewButton, takePartialReview } from "../coach/drop.js";
import { chosenDepth, depthField, ProgressBar } from "../coach/effort.js";
import { attempt, field, link, primary, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileData, fileInput } from "../files.js";
import { recall, remember } from "../memory.js";
import { migrateReview } from "../migration.js";
import { savedGames } from "../panels/saved.js";
import { ReviewViewer } from "./viewer.js";

/** @param {ModeContext} context */
export async function review({ root, subject, signal }) {
  if (subject === "last" && recall("review")) {
    await migrateReview();
    return fill(root, new ReviewViewer(recall("review"), signal).element);
  }
  const form = new ReviewForm(root, signal);
  const [, name, move = "1"] = subject.match(/^game\/(.*?)(?:\/(\d{1,9}))?$/) ?? [];
  const source = name === undefined ? takePartialReview() : { name };
  await form.listGames();
  if (source) await form.review(source, Number(move) - 1);
}

class ReviewForm {
  #problem = problemLine();
  #partialReview = h("div.row", { hidden: true });
  #progress = new ProgressBar();
  #games = h("div");
  #text = h("textarea", { rows: 8, spellcheck: "false" }, recall("record", ""));

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    this.root = root;
    this.signal = signal;
    const file = fileInput((files) => attempt(() => this.#readFiles(files), this.#problem), {
      multiple: true,
    });
    this.#text.addEventListener("input", () => remember("record", this.#text.value));
    const form = h(
      "section.panel",
      h("h2", "Review a game"),
      h("p.faint", "See where it was won and lost, what was skill and what was luck."),
      this.#progress.element,
      field("A record: a position, then one move a line", this.#text),
      h("div.fields", field("Or a file, such as a Board Game Arena replay", file), depthField()),
      this.#problem,
      this.#partialReview,
      h(
        "div.row",
        primary("Review", () => this.review({ record: this.#text.value })),
        recall("review") && link("Back to the last review", "#review/last"),
      ),
    );
    fill(root, h("div.stack.narrow", form, this.#games));
  }

  async listGames() {
    const games = await ask("games", {}, { signal: this.signal });
    const ready = games.filter((game) => game.moves && (game.result || game.study));
    const list = savedGames("Your finished games and studies", ready, ({ name }) =>
      address("review", `game/${name}`),
    );
    fill(this.#games, list);
  }

  /**
   * @param {Server.ReviewRequest} source
   * @param {number} [step] the index of the turn to show first
   * @returns {Promise<void>}
   */
  async review(source, step = 0) {
    await attempt(async () => {
      this.#partialReview.hidden = true;
      const running = this.#progress.during("Reviewing", (onProgress) =>
        think("review", { ...source, depth: chosenDepth() }, onProgress),
      );
      this.#progress.element.scrollIntoView({ block: "nearest" });
      const result = await running.catch(async (error) => {
        if (error instanceof Refusal) await this.#offerPartialReview(source);
        throw error;
      });
      remember("review", result);
      remember("step", step);
      standAt("review", "last");
      fill(this.root, new ReviewViewer(result, this.signal).element);
      scrollTo(0, 0);
    }, this.#problem);
  }

  /** @param {Server.ReviewRequest} source */
  async #offerPartialReview({ record, data }) {
    const sent = record ? await fileData(new File([record], "The record")).catch(() => null) : data;
    const offer = sent && (await partialReviewButton(sent, (source) => this.review(source)));
    fill(this.#partialReview, offer).hidden = !offer;
  }

  /**
   * A file is never put in the text box, which may hold a pasted record. Several go to the coach.
   * @param {File[]} files
   */
  async #readFiles(files) {
    this.#partialReview.hidden = true;
    if (files.length > 1) await importFiles(files);
    else await this.review({ data: await fileData(files[0]) });
  }
}
