// A dialog that weighs any move against the best. It has a board of its own, so nothing is played.

import { ask } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { sketch } from "../board/sketch.js";
import { attempt, button, dialog, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall } from "../memory.js";
import { plural } from "../words.js";
import { intervalChart } from "./charts.js";
import { ProgressBar } from "./effort.js";
import { fold, margin, paragraphs, reasonParagraph, signedPercent } from "./findings.js";
import { openRankedLine } from "./line.js";

const LEAD = "The chosen move’s lead in win chance";
const MAX_SECONDS = 3;
const ROLLOUT_COUNTS = [100, 1000];
const INTERVALS_NOTE = "The first range holds nine times in ten, and the second is a 95% interval.";
// The server cancels a page's earlier search. With an id of its own, the advice keeps running.
const PAGE_ID = `compare-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
let searchSerial = 0;

/**
 * What is known of the position. Without `best`, the server finds the best move. With the `id` of
 * a grade, the comparison keeps that grade's figures and reason.
 * @typedef {{ best?: string | null, id?: string }} Known
 */

/**
 * @param {NamedView} board
 * @param {Known} [known] such as a grade
 * @param {string | null} [move] without it, the dialog asks for one
 */
export function openComparison(board, known = {}, move = null) {
  const comparison = new ComparisonDialog(board, known);
  return move ? comparison.compare(move) : comparison.askForMove();
}

class ComparisonDialog {
  #board = new BoardWidget();
  #body = h("div.stack");
  #problem = problemLine();
  #search = new AbortController();
  #known;
  #dialog;

  /**
   * @param {NamedView} board
   * @param {Known} known
   */
  constructor({ view, names }, known) {
    this.#known = known;
    this.#dialog = dialog("Compare", () => [this.#problem, this.#body], "Close");
    this.#dialog.classList.add("comparison");
    // A move with a card that the mover has not seen cannot be weighed.
    this.#board.show({ ...view, unseen: [] }, names);
    const stop = () => this.#search.abort();
    this.#dialog.addEventListener("close", stop);
    addEventListener("hashchange", stop, { once: true });
  }

  askForMove() {
    this.#search.abort();
    fill(this.#body, this.#board.element);
    const lead = h("b", "Choose a move to weigh against the best.");
    this.#board.offer(lead, (move) => this.compare(move));
    this.#board.focusPrompt();
  }

  /** @param {string} move */
  async compare(move) {
    fill(this.#body, h("p.thinking", { role: "status" }, "Comparing"));
    const time = Math.min(recall("seconds", MAX_SECONDS), MAX_SECONDS);
    const { fields, signal } = this.#newSearch();
    const { best, id: grade } = this.#known;
    const request = () => ask("compare", { ...fields, move, best, grade, time }, { signal });
    const comparison = await attempt(request, this.#problem);
    if (comparison) this.#show(comparison);
    else if (this.#dialog.open) this.askForMove();
  }

  /** Cancels the dialog's last search, and gives what the next request needs. */
  #newSearch() {
    this.#search.abort();
    this.#search = new AbortController();
    const { view, names } = this.#board;
    const fields = { position: view.text, names, page: PAGE_ID, serial: ++searchSerial };
    return { fields, signal: this.#search.signal };
  }

  /** @param {Server.ComparisonView} comparison */
  #show(comparison) {
    const board = this.#board;
    const { moves, threat, insight, gap } = comparison;
    const chosenLeads = moves[0].move === insight.move;
    const titles = ["Chosen move", chosenLeads ? "The best other move" : "The engine’s move"];
    const cards = moves.map((move, index) =>
      h(
        "section.weighed",
        {
          "aria-label": titles[index],
          class: !insight.too_close && move.move === insight.move && "ahead",
        },
        h("div.row.spread", h("h3", titles[index]), winChance(move)),
        sketch(move, board.view),
        h("div.insight", paragraphs(move.plan, board)),
        h(
          "div.row.small",
          button("Line", () => openRankedLine(board, move)),
        ),
      ),
    );
    const why = h("b", insight.too_close ? "What differs with " : "Why ");
    const lead = [why, sketch(moves[chosenLeads ? 0 : 1], board.view), ":"];
    const verdict = h(
      "p.verdict-line",
      { tabindex: -1 },
      h("b", insight.too_close && "Too close to call. ", `${LEAD}: ${signedPercent(gap.value)}`),
      h("small", ` ${margin(comparison.margin)}`),
    );
    const another = button("Another move", () => this.askForMove());
    fill(
      this.#body,
      verdict,
      h("div.pair", cards),
      h(
        "div.insight",
        reasonParagraph(lead, insight.reasons, board),
        threat && paragraphs([threat], board),
        insight.details.length > 0 && fold("Details", paragraphs(insight.details, board)),
      ),
      this.#rolloutSection(comparison),
      h("div.row", another),
    );
    verdict.focus();
  }

  /** @param {Server.ComparisonView} comparison */
  #rolloutSection({ moves, gap, margin: gapMargin }) {
    const [progress, result] = [new ProgressBar(), h("div.stack.tight.rollout")];
    const buttons = h("div.row");
    /** @param {number} games */
    const playOut = async (games) => {
      const { fields, signal } = this.#newSearch();
      const request = {
        ...fields,
        move: moves[0].move,
        best: moves[1].move,
        games,
        gap: gap.value,
        margin: gapMargin,
      };
      const run = () =>
        progress.during("Playing", (onProgress) =>
          ask("rollouts", request, { signal, onProgress }),
        );
      buttons.hidden = true;
      const rollout = await attempt(run, this.#problem);
      buttons.hidden = false;
      if (!rollout) return;
      const chart = intervalChart(`${LEAD}, %`, [
        ["Search", gap],
        [["Played out", h("small", plural(rollout.gap.count, "game"))], rollout.gap],
      ]);
      const finding = rollout.disagreement && h("p", h("b", rollout.disagreement));
      fill(result, chart, finding, h("small", INTERVALS_NOTE));
      result.scrollIntoView({ block: "nearest" });
    };
    for (const games of ROLLOUT_COUNTS) {
      buttons.append(button(`Play out ${games} games`, () => playOut(games)));
    }
    return h("section.stack", { "aria-label": "Rollouts" }, result, progress.element, buttons);
  }
}

/** @param {Server.RankedMoveView} move */
function winChance({ win_words, margin: share, proven }) {
  if (proven) return h("b", proven === "win" ? "Wins" : "Loses");
  return h("span", h("b", win_words), h("small", ` ${margin(share)}`));
}
