// Review: saves a record, has it graded, and hands the result to the viewer.
// A review's address is "game/NAME/DEPTH/MOVE"; the depth and the move may be left out.
// The address "last" shows the review that an earlier release left in the browser.

import { address, gameAt, go, readLink, standAt } from "../address.js";
import { ask, change, Refusal, think } from "../api.js";
import { importFiles, partialReviewButton } from "../coach/drop.js";
import { chosenDepth, DEPTHS, depthField, ProgressBar } from "../coach/effort.js";
import { attempt, button, field, link, primary, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { fileData, fileInput } from "../files.js";
import { recall, remember } from "../memory.js";
import { lastReview } from "../migration.js";
import { savedGames } from "../panels/saved.js";
import { openInStudy } from "./study.js";
import { ReviewViewer } from "./viewer.js";

/** @typedef {import("../coach/effort.js").Depth} Depth */

const anotherGame = () => link("Another game", "#review");

/** @param {ModeContext} context */
export async function review({ root, subject, signal }) {
  if (subject === "last" && recall("review")) {
    const onStep = (/** @type {number} */ step) => remember("step", step);
    const options = { step: recall("step", 0), onStep, actions: anotherGame(), signal };
    return fill(root, new ReviewViewer(await lastReview(), options).element);
  }
  const [, name, askedDepth, move = "1"] =
    subject.match(/^game\/([^/]*)(?:\/([a-z]+))?(?:\/(\d{1,9}))?$/) ?? [];
  if (name === undefined) return new ReviewForm(root, signal).listGames();
  const depth = DEPTHS.find(([each]) => each === askedDepth)?.[0] ?? chosenDepth();
  const result = await reviewGame(root, name, depth);
  if (!result) return;
  let shownMove = Number(move);
  const onStep = (/** @type {number} */ step) => {
    shownMove = step + 1;
    standAt("review", `game/${name}/${depth}/${shownMove}`);
  };
  const level = DEPTHS.findIndex(([each]) => each === depth);
  const deeper = DEPTHS.at(level + 1)?.[0];
  const annotate = async () =>
    openInStudy(
      await think("annotated_record", { name, depth }),
      result.turns.at(shownMove - 1)?.position,
    );
  const actions = [
    h("span.faint", `Depth: ${DEPTHS[level][1]}`),
    deeper && button("Deepen", () => go("review", `game/${name}/${deeper}/${shownMove}`)),
    button("Annotate in Study", annotate),
    anotherGame(),
  ];
  document.title = `${result.title} · ${document.title}`;
  fill(root, new ReviewViewer(result, { step: shownMove - 1, onStep, actions, signal }).element);
  scrollTo(0, 0);
}

/**
 * Shows a progress bar in `root` while the server works. Gives undefined if that fails.
 * @param {HTMLElement} root
 * @param {string} name of a saved game
 * @param {Depth} depth
 */
function reviewGame(root, name, depth) {
  const [progress, problem] = [new ProgressBar(), problemLine()];
  const panel = h(
    "section.panel",
    h("h2", "Review"),
    progress.element,
    problem,
    h("div.row", anotherGame()),
  );
  fill(root, h("div.stack.narrow", panel));
  const run = () =>
    progress.during("Reviewing", (onProgress) => think("review", { name, depth }, onProgress));
  return attempt(run, problem);
}

class ReviewForm {
  #problem = problemLine();
  #partialReview = h("div.row", { hidden: true });
  #games = h("div");
  #text = h("textarea", { rows: 8, spellcheck: "false" }, recall("record", ""));

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    this.signal = signal;
    const file = fileInput((files) => attempt(() => this.#readFiles(files), this.#problem), {
      multiple: true,
    });
    this.#text.addEventListener("input", () => remember("record", this.#text.value));
    const form = h(
      "section.panel",
      h("h2", "Review a game"),
      h("p.faint", "See where it was won and lost, and why. The game is saved as a study."),
      field("A record: a position, then one move a line", this.#text),
      h("div.fields", field("Or a file, such as a Board Game Arena replay", file), depthField()),
      this.#problem,
      this.#partialReview,
      h(
        "div.row",
        primary("Review", () => attempt(() => this.#readText(), this.#problem)),
        recall("review") && link("The review from an earlier release", "#review/last"),
      ),
    );
    fill(root, h("div.stack.narrow", form, this.#games));
  }

  async listGames() {
    const games = await ask("games", {}, { signal: this.signal });
    const list = savedGames("Your finished games and studies", games, {
      includes: (game) => game.moves && (game.result || game.study),
      addressOf: ({ name }) => address("review", `game/${name}`),
    });
    fill(this.#games, list);
  }

  async #readText() {
    const place = readLink(this.#text.value);
    if (place) {
      const name = gameAt(place);
      if (!name) throw new Error("That link holds no moves to review. Study opens a position.");
      return go("review", `game/${name}`);
    }
    const data = await fileData(new File([this.#text.value], "The record"));
    await this.#saveAndReview(data, () => change("import_record", { data }));
  }

  /**
   * A file is never put in the text box, which may hold a pasted record. Several go to the coach.
   * @param {File[]} files
   */
  async #readFiles(files) {
    this.#partialReview.hidden = true;
    if (files.length > 1) return importFiles(files);
    const data = await fileData(files[0]);
    await this.#saveAndReview(data, async () => {
      const { name } = await change("import_file", { file: files[0].name, data });
      if (!name) throw new Error("It holds a position but no moves; open it in Study.");
      return name;
    });
  }

  /**
   * @param {string} data the record's file, in base 64
   * @param {() => Promise<string>} save gives the saved game's name
   */
  async #saveAndReview(data, save) {
    this.#partialReview.hidden = true;
    try {
      const name = await save();
      if (!this.signal.aborted) go("review", `game/${name}`);
    } catch (error) {
      const offer = error instanceof Refusal && (await partialReviewButton(data));
      fill(this.#partialReview, offer).hidden = !offer;
      throw error;
    }
  }
}
